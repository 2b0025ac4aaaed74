models:
  - name: export_sessions
    description: "The export's sessions: one row for each session that began before the cut-off."
    config:
      contract: {enforced: true}
    columns:
      - name: meta_ref
        data_type: varchar
        description: The row's id within the export.
      - name: meta_guest_ref
        data_type: varchar
        description: "`meta_ref` of the guest."
      - name: meta_created_at_date
        data_type: date
        description: "{{ doc('meta_created_at_date') }}"
      - name: meta_client_key
        data_type: varchar
        description: "`client_key` from the settings."
      - name: bxt
        data_type: map(varchar, varchar)
        description: "`cartType`, `numSearches` and `language`."
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_channel
        data_type: varchar
        description: "{{ doc('core_channel') }}"
      - name: core_currency_code
        data_type: varchar
        description: The currency of the row's amounts.
      - name: core_point_of_sale
        data_type: varchar
        description: The site.
      - name: core_started_at
        data_type: timestamptz
        description: The time of the first event.
      - name: core_ended_at
        data_type: timestamptz
        description: The time of the last event before the cut-off.
      - name: core_duration
        data_type: decimal(18, 2)
        description: "Minutes and seconds: 44.55 is 44 min 55 s."
      - name: core_status
        data_type: varchar
        description: "`OPEN` if the session could still go on at the cut-off, else `CLOSED`."
      - name: core_value
        data_type: decimal(18, 4)
        description: The sum of the events' amounts.
      - name: duration_seconds
        data_type: bigint
        description: From the first event to the last.
      - name: visitor_id
        data_type: varchar
        description: The device or browser.
      - name: contact_id
        data_type: varchar
        description: The contact id, as it was sent.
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
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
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

unit_tests:
  - name: a_session_is_open_while_it_could_go_on_and_its_duration_is_minutes_and_seconds
    model: export_sessions
    overrides:
      vars:
        cutoff: "2024-01-02T00:00:00+00:00"
    given:
      - input: ref('fct_sessions')
        format: csv
        rows: |
          session_id,started_at,ended_at
          closed,2024-01-01 10:00:00,2024-01-01 10:44:55
          open,2024-01-01 23:45:00,2024-01-01 23:45:00
          later,2024-01-02 00:00:00,2024-01-02 00:00:00
    expect:
      format: csv
      rows: |
        meta_ref,core_status,core_duration,duration_seconds
        closed,CLOSED,44.55,2695
        open,OPEN,0,0
