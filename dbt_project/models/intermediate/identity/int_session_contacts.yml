models:
  - name: int_session_contacts
    description: One row for each session, with its contact after merges and device links.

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
