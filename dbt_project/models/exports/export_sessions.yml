models:
  - name: export_sessions
    description: >
      The lake export's `sessions`: one row for each session in `fct_sessions` that began before the export's cut-off.
      That is the midnight at which the export's date begins, and nothing after it is counted.
    config:
      contract: {enforced: true}
      meta:
        settings:
          - currency
          - export.client_key
          - export.personal_fields
          - export.plain_columns
          - traffic.session_timeout_minutes
    columns:
      - name: meta_ref
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: meta_guest_ref
        data_type: varchar
        description: "{{ doc('session_guest_ref') }}"
      - name: meta_created_at_date
        data_type: date
        description: "{{ doc('meta_created_at_date') }}"
      - name: meta_client_key
        data_type: varchar
        description: "{{ doc('meta_client_key') }}"
      - name: bxt
        data_type: map(varchar, varchar)
        description: A map with `cartType` (`BROWSED`, `ABANDONED` or `CONVERTED`), `numSearches` and `language`.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_channel
        data_type: varchar
        description: "{{ doc('core_channel') }}"
      - name: core_currency_code
        data_type: varchar
        description: "{{ doc('event_currency_code') }}"
      - name: core_point_of_sale
        data_type: varchar
        description: The site, from the session's first event that has one. Null if none has.
      - name: core_started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: core_ended_at
        data_type: timestamptz
        description: The time of the session's last event before the cut-off (UTC).
      - name: core_duration
        data_type: decimal(18, 2)
        description: >
          The time from the first event to the last, as minutes and seconds: 44.55 is 44 min 55 s. To add up, use
          `duration_seconds`.
      - name: core_status
        data_type: varchar
        description: "`OPEN` if the session had not yet timed out at the cut-off, else `CLOSED`."
      - name: core_value
        data_type: decimal(18, 4)
        description: "{{ doc('monetary_value') }}"
      - name: duration_seconds
        data_type: bigint
        description: The whole seconds from the session's first event to its last.
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('session_contact_id') }}"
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
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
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
        description: "{{ doc('export_user_agent') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('source_session_id') }}"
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
