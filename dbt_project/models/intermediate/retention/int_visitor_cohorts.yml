models:
  - name: int_visitor_cohorts
    description: >
      One row for each person, with their first session and the weeks in which they were active. `visitor_retention`
      counts these rows, and so does the Retention page after it has filtered them.
    config:
      contract: {enforced: true}
      meta:
        settings: [retention.stray_share]
        needs: [events]
    columns:
      - name: person_id
        data_type: varchar
        description: The person, as in `session_people`.
      - name: first_session_id
        data_type: varchar
        description: The person's first session. Of two that begin together, the one with the lower id.
      - name: first_seen_at
        data_type: timestamptz
        description: The start of that session (UTC).
      - name: first_channel
        data_type: varchar
        description: "{{ doc('visitor_first_channel') }}"
      - name: cohort_week
        data_type: date
        description: "{{ doc('cohort_week') }}"
      - name: active_weeks
        data_type: integer[]
        description: The weeks in which a session of theirs began, counted from `cohort_week`, which is 0.
      - name: complete_weeks
        data_type: integer
        description: "{{ doc('complete_weeks') }}"

unit_tests:
  - name: a_person_is_active_once_a_week_and_keeps_their_first_channel
    model: int_visitor_cohorts
    given:
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_number,session_date,started_at,channel
          2,1,2024-01-07,2024-01-07 10:00:00Z,paid
          3,1,2024-01-07,2024-01-07 10:00:00Z,direct
          1,1,2024-01-08,2024-01-08 10:00:00Z,email
          4,1,2024-01-09,2024-01-09 10:00:00Z,email
          5,2,2024-01-28,2024-01-28 10:00:00Z,direct
    expect:
      format: csv
      rows: |
        first_session_id,first_channel,cohort_week,active_weeks,complete_weeks
        2,paid,2024-01-01,"[0, 1]",3
        5,direct,2024-01-22,[0],0

  - name: sessions_dated_far_from_the_rest_complete_no_week
    model: int_visitor_cohorts
    given:
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_number,session_date,started_at
          early,1,2014-01-06,2014-01-06 10:00:00Z
          first,2,2024-01-01,2024-01-01 10:00:00Z
          second,2,2024-01-02,2024-01-02 10:00:00Z
          newest,2,2024-01-09,2024-01-09 10:00:00Z
          stray,3,2524-01-03,2524-01-03 10:00:00Z
    expect:
      format: csv
      rows: |
        first_session_id,complete_weeks
        early,522
        first,1
        stray,-26088
