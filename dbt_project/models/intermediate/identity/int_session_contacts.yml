models:
  - name: int_session_contacts
    description: >
      One row for each session in `fct_sessions`, with the contact that it belongs to. An anonymous session belongs to
      whoever last identified themselves on its device, and before that to whoever did first.
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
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
      - name: channel
        data_type: varchar
        description: "{{ doc('channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('campaign') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('owner_id') }}"

unit_tests:
  - name: a_shared_device_belongs_to_whoever_last_identified_on_it
    model: int_session_contacts
    given:
      - input: ref('fct_sessions')
        format: csv
        rows: |
          session_id,visitor_id,started_at
          1,shared,2024-01-01
          2,shared,2024-01-02
          3,shared,2024-01-03
          4,shared,2024-01-04
          5,shared,2024-01-05
          6,stranger,2024-01-05
          7,shared,2024-01-04
      - input: ref('int_sign_ins')
        format: csv
        rows: |
          session_id,visitor_id,started_at,contact_id
          2,shared,2024-01-02,pat
          4,shared,2024-01-04,kim
          7,shared,2024-01-04,sam
    expect:
      format: csv
      rows: |
        session_id,contact_id
        1,pat
        2,pat
        3,pat
        4,kim
        5,kim
        6,
        7,sam
