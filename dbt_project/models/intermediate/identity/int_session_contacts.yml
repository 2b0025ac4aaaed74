models:
  - name: int_session_contacts
    description: >
      One row for each session in `fct_sessions`, with the person it belongs to. An anonymous session belongs to whoever
      last identified themselves on its device, and before that to whoever did first.
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: ended_at
        data_type: timestamptz
        description: "{{ doc('ended_at') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: contact_id
        data_type: varchar
        description: >
          The person's contact id, after contacts are merged. Null if nobody ever identified themselves on the device.

unit_tests:
  - name: a_shared_device_belongs_to_whoever_last_identified_on_it
    model: int_session_contacts
    given:
      - input: ref('fct_sessions')
        format: csv
        rows: |
          session_id,visitor_id,started_at,contact_id
          1,shared,2024-01-01,
          2,shared,2024-01-02,merged
          3,shared,2024-01-03,
          4,shared,2024-01-04,other
          5,shared,2024-01-05,
          6,stranger,2024-01-05,
      - {input: "ref('int_contact_keys')", rows: []}
      - input: ref('int_contact_merges')
        format: csv
        rows: |
          contact_id,surviving_id
          merged,survivor
    expect:
      format: csv
      rows: |
        session_id,contact_id
        1,survivor
        2,survivor
        3,survivor
        4,other
        5,other
        6,
