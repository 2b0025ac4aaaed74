models:
  - name: int_overnight_sessions
    description: >
      One row for each session that goes on past midnight. `export_events` uses it to find the session of an event after
      that midnight.
    config:
      meta:
        settings: [timezone]
    columns:
      - name: event_date
        data_type: date
        description: The day after the one on which the session began, in the reporting time zone.
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('source_session_id') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: ended_at
        data_type: timestamptz
        description: "{{ doc('ended_at') }}"
      - name: guest_ref
        data_type: varchar
        description: "{{ doc('session_guest_ref') }}"
      - name: client_channel
        data_type: varchar
        description: "{{ doc('core_channel') }}"
