models:
  - name: fct_sessions
    description: >
      One row for each session (visit), without those of bots. A session is a visitor's events that were sent with one
      session id, or else that have no gap longer than the session timeout, by default 30 minutes. Any columns of your
      own follow, each with the value of the session's first event that has one.
    config:
      contract: {enforced: true}
      meta:
        needs: [events]
        notes: >
          select
            concat_ws(' ', session_date, source, currency),
            format(
              '{:,} event amounts in {} from the source {} have no exchange rate, and are left out. '
              || 'Ingest exchange_rates, and set the reports'' currency.',
              count(*), currency, source
            ),
            count(*),
            sum(amount),
            currency
          from (select event_key, unnest(unconverted) from stg_events where lacks_rate)
          inner join (select event_key, session_key from int_ordered_events where lacks_rate) using (event_key)
          inner join (select session_key, session_id from int_sessions where amounts_without_rate > 0) using (session_key)
          inner join (select session_id, session_date from this) using (session_id)
          group by session_date, source, currency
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
        description: "{{ doc('visitor_id') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('session_contact_id') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: ended_at
        data_type: timestamptz
        description: "{{ doc('ended_at') }}"
      - name: events
        data_type: bigint
        description: "{{ doc('events') }}"
      - name: page_views
        data_type: bigint
        description: "{{ doc('page_views') }}"
      - name: is_bounce
        data_type: boolean
        description: "{{ doc('is_bounce') }}"
      - name: conversions
        data_type: bigint
        description: "{{ doc('conversions') }}"
      - name: searches
        data_type: bigint
        description: "{{ doc('searches') }}"
      - name: cart_type
        data_type: varchar
        description: "{{ doc('cart_type') }}"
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
        description: "{{ doc('entry_page') }}"
      - name: exit_page
        data_type: varchar
        description: "{{ doc('exit_page') }}"
      - name: visitor_type
        data_type: varchar
        description: "{{ doc('visitor_type') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('campaign') }}"
      - name: campaign_group
        data_type: varchar
        description: "{{ doc('campaign_group') }}"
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
        description: "{{ doc('country') }}"
      - name: region
        data_type: varchar
        description: "{{ doc('region') }}"
      - name: city
        data_type: varchar
        description: "{{ doc('city') }}"
      - name: device
        data_type: varchar
        description: "{{ doc('device') }}"
      - name: browser
        data_type: varchar
        description: "{{ doc('browser') }}"
      - name: os
        data_type: varchar
        description: "{{ doc('os') }}"
      - name: language
        data_type: varchar
        description: "{{ doc('language') }}"
      - name: user_agent
        data_type: varchar
        description: "{{ doc('user_agent') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('source_session_id') }}"
      - name: session_number
        data_type: bigint
        description: "{{ doc('session_number') }}"
      - name: contact_lookup
        data_type: varchar
        description: "{{ doc('contact_lookup') }}"
      - name: is_channel_sent
        data_type: boolean
        description: "{{ doc('is_channel_sent') }}"
      - name: amounts_without_rate
        data_type: bigint
        description: "{{ doc('amounts_without_rate') }}"
      - name: session_in_day
        data_type: integer
        description: "{{ doc('session_in_day') }}"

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
