models:
  - name: int_visitor_weeks
    description: >
      One row for each person and week in which a session of theirs began, with their first session. `visitor_retention`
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
      - name: weeks_since
        data_type: integer
        description: "{{ doc('weeks_since') }}"
      - name: complete_weeks
        data_type: integer
        description: "{{ doc('complete_weeks') }}"

unit_tests:
  - name: a_person_is_active_once_a_week_and_keeps_their_first_channel
    model: int_visitor_weeks
    given:
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id,session_date,started_at,channel
          2,pat,2024-01-07,2024-01-07 10:00:00Z,paid
          3,pat,2024-01-07,2024-01-07 10:00:00Z,direct
          1,pat,2024-01-08,2024-01-08 10:00:00Z,email
          4,pat,2024-01-09,2024-01-09 10:00:00Z,email
          5,sam,2024-01-28,2024-01-28 10:00:00Z,direct
    expect:
      format: csv
      rows: |
        person_id,first_session_id,first_channel,cohort_week,weeks_since,complete_weeks
        pat,2,paid,2024-01-01,0,3
        pat,2,paid,2024-01-01,1,3
        sam,5,direct,2024-01-22,0,0

  - name: sessions_dated_far_from_the_rest_complete_no_week
    model: int_visitor_weeks
    given:
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id,session_date,started_at
          1,early,2014-01-06,2014-01-06 10:00:00Z
          2,pat,2024-01-01,2024-01-01 10:00:00Z
          3,pat,2024-01-02,2024-01-02 10:00:00Z
          4,pat,2024-01-09,2024-01-09 10:00:00Z
          5,late,2524-01-03,2524-01-03 10:00:00Z
    expect:
      format: csv
      rows: |
        person_id,weeks_since,complete_weeks
        early,0,522
        pat,0,1
        pat,1,1
        late,0,-26088
