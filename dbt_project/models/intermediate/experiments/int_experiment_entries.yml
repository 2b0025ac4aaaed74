models:
  - name: int_experiment_entries
    description: >
      One row for each experiment and person who saw it, with the first event that had both its id and a variant.
    columns:
      - name: experience_id
        data_type: varchar
        description: "{{ doc('experience_id') }}"
      - name: person_id
        data_type: varchar
        description: The person, as in `session_people`.
      - name: variants
        data_type: varchar[]
        description: All the variants that they saw, on any device.
      - name: variant
        data_type: varchar
        description: Their variant. Null if they saw more than one.
      - name: entered_at
        data_type: timestamptz
        description: The time of the first event (UTC).
      - name: session_id
        data_type: varchar
        description: That event's session.
      - name: position
        data_type: bigint
        description: That event's place in its session.

unit_tests:
  - name: a_person_enters_once_and_has_no_variant_if_their_devices_saw_two
    model: int_experiment_entries
    given:
      - input: ref('fct_events')
        format: csv
        rows: |
          session_id,occurred_at,position,experience_id,variant
          laptop,2024-01-01 09:00:00Z,1,x,
          laptop,2024-01-01 10:00:00Z,2,x,a
          laptop,2024-01-01 11:00:00Z,3,x,a
          laptop,2024-01-01 12:00:00Z,4,y,a
          phone,2024-01-02 10:00:00Z,1,y,b
          phone,2024-01-02 11:00:00Z,2,,b
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id
          laptop,pat
          phone,pat
    expect:
      format: csv
      rows: |
        experience_id,variant,entered_at,session_id,position
        x,a,2024-01-01 10:00:00Z,laptop,2
        y,,2024-01-01 12:00:00Z,laptop,4
