models:
  - name: export_events
    description: >
      The lake export's `events`: one row for each event of an exported session, before the export's cut-off. That is
      the midnight at which the export's date begins.
    config:
      contract: {enforced: true}
      meta:
        settings: [currency, export.personal_fields, export.plain_columns, timezone]
    columns:
      - name: meta_ref
        data_type: varchar
        description: "The event's id: the one that was sent, else `event-` and a number of Footfall's."
      - name: meta_guest_ref
        data_type: varchar
        description: "{{ doc('session_guest_ref') }}"
      - name: meta_session_ref
        data_type: varchar
        description: The session's `meta_ref` in `export_sessions`.
      - name: meta_created_at
        data_type: timestamptz
        description: "{{ doc('occurred_at') }}"
      - name: meta_created_at_date
        data_type: date
        description: "{{ doc('meta_created_at_date') }}"
      - name: type
        data_type: varchar
        description: "`VIEW` for a page view, `IDENTITY` for `identify`, or any other type in capitals."
      - name: bxt
        data_type: map(varchar, varchar)
        description: A map with the event's `name`. Empty if it has none.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_channel
        data_type: varchar
        description: "{{ doc('core_channel') }}"
      - name: core_currency_code
        data_type: varchar
        description: "{{ doc('event_currency_code') }}"
      - name: core_language
        data_type: varchar
        description: "{{ doc('event_language') }}"
      - name: core_page
        data_type: varchar
        description: "{{ doc('page') }}"
      - name: core_point_of_sale
        data_type: varchar
        description: "{{ doc('event_site') }}"
      - name: has_event_id
        data_type: boolean
        description: True if `meta_ref` is the id that was sent, and false if Footfall made it.
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('event_contact_id') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('event_session_id') }}"
      - name: sequence
        data_type: bigint
        description: "{{ doc('sequence') }}"
      - name: name
        data_type: varchar
        description: "{{ doc('event_name') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('event_engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('event_monetary_value') }}"
      - name: duration_seconds
        data_type: decimal(18, 4)
        description: "{{ doc('event_duration_seconds') }}"
      - name: referring_site
        data_type: varchar
        description: "{{ doc('event_referring_site') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('event_channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('event_campaign') }}"
      - name: country
        data_type: varchar
        description: "{{ doc('event_country') }}"
      - name: region
        data_type: varchar
        description: "{{ doc('event_region') }}"
      - name: city
        data_type: varchar
        description: "{{ doc('event_city') }}"
      - name: device
        data_type: varchar
        description: "{{ doc('event_device') }}"
      - name: browser
        data_type: varchar
        description: "{{ doc('event_browser') }}"
      - name: os
        data_type: varchar
        description: "{{ doc('event_os') }}"
      - name: user_agent
        data_type: varchar
        description: "{{ doc('export_user_agent') }}"
      - name: referrer
        data_type: varchar
        description: The URL that the visitor came from, cleaned as `core_page` is. Null if none was sent.
