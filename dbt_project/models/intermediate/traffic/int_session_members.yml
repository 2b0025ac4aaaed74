models:
  - name: int_session_members
    description: One row for each event, with its session. Footfall reads it to find a session that makes a model fail.
    columns:
      - name: event_key
        data_type: bigint
        description: "{{ doc('event_key') }}"
      - name: session_key
        data_type: bigint
        description: The `event_key` of the session's first event.
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
