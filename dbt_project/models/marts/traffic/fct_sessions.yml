models:
  - name: fct_sessions
    description: >
      One row for each session, without bots. Each column that was sent beside the native ones follows as an
      attribute.
    config:
      contract: {enforced: true}
      meta:
        notes: >
          select
            session_date,
            format(
              '{:,} event amounts cannot be converted. Ingest exchange_rates, and set the reports'' currency.',
              sum(amounts_without_rate)::bigint
            ),
            sum(amounts_without_rate)
          from this
          where amounts_without_rate > 0
          group by session_date
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
        data_tests: [unique]
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: visitor_id
        data_type: varchar
        description: The device or browser.
      - name: contact_id
        data_type: varchar
        description: The contact id, as it was sent.
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: started_at
        data_type: timestamptz
        description: The time of the first event.
      - name: ended_at
        data_type: timestamptz
        description: The time of the last event.
      - name: events
        data_type: bigint
        description: Events of any type.
      - name: page_views
        data_type: bigint
        description: Page views.
      - name: is_bounce
        data_type: boolean
        description: The session has exactly one page view.
      - name: conversions
        data_type: bigint
        description: Goal events.
      - name: searches
        data_type: bigint
        description: Search events.
      - name: cart_type
        data_type: varchar
        description: "`converted` with an outcome, purchase or checkout; else `abandoned` with an add to the cart; else `browsed`."
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('monetary_value') }}"
      - name: time_on_site_seconds
        data_type: bigint
        description: "{{ doc('time_on_site_seconds') }}"
      - name: entry_page
        data_type: varchar
        description: The first page viewed.
      - name: exit_page
        data_type: varchar
        description: The last page viewed.
      - name: visitor_type
        data_type: varchar
        description: "{{ doc('visitor_type') }}"
      - name: channel
        data_type: varchar
        description: The marketing channel.
      - name: campaign
        data_type: varchar
        description: The campaign.
      - name: campaign_group
        data_type: varchar
        description: The campaign's group, from `campaigns`.
      - name: referring_site
        data_type: varchar
        description: "{{ doc('referring_site') }}"
      - name: traffic_source
        data_type: varchar
        description: "{{ doc('traffic_source') }}"
      - name: traffic_medium
        data_type: varchar
        description: "{{ doc('traffic_medium') }}"
      - name: country
        data_type: varchar
        description: The country, as sent.
      - name: region
        data_type: varchar
        description: The region, as sent.
      - name: city
        data_type: varchar
        description: The city, as sent.
      - name: device
        data_type: varchar
        description: The kind of device.
      - name: browser
        data_type: varchar
        description: The browser.
      - name: os
        data_type: varchar
        description: The operating system.
      - name: language
        data_type: varchar
        description: The language, as sent.
      - name: user_agent
        data_type: varchar
        description: The user agent.
      - name: source_session_id
        data_type: varchar
        description: The session id that was sent, if any.
      - name: session_number
        data_type: bigint
        description: "{{ doc('session_number') }}"
      - name: contact_lookup
        data_type: varchar
        description: The identifiers and e-mail address of a session that was sent no contact id.
      - name: is_channel_sent
        data_type: boolean
        description: The channel was sent, not derived.
      - name: amounts_without_rate
        data_type: bigint
        description: Events whose amount is missing from `monetary_value` for want of an exchange rate.

unit_tests:
  - name: bots_are_left_out
    model: fct_sessions
    given:
      - input: ref('int_sessions')
        format: csv
        rows: |
          session_id,is_bot
          person,false
          crawler,true
    expect:
      format: csv
      rows: |
        session_id
        person
