models:
  - name: visitor_retention
    description: >
      One row for each week's new people, later week and first channel in which somebody was active. A cohort's size is
      its `active` where `weeks_since` is 0.
    config:
      contract: {enforced: true}
      meta:
        needs: [events]
    columns:
      - name: cohort_week
        data_type: date
        description: "{{ doc('cohort_week') }}"
      - name: weeks_since
        data_type: integer
        description: "{{ doc('weeks_since') }}"
      - name: first_channel
        data_type: varchar
        description: "{{ doc('visitor_first_channel') }}"
      - name: active
        data_type: bigint
        description: The number of people who began a session in the week.
      - name: is_complete
        data_type: boolean
        description: True once there are sessions in a later week, apart from strays that are dated far ahead.
      - name: complete_weeks
        data_type: integer
        description: "{{ doc('complete_weeks') }}"

unit_tests:
  - name: people_are_counted_by_week_and_the_newest_week_is_incomplete
    model: visitor_retention
    given:
      - input: ref('int_visitor_cohorts')
        format: csv
        rows: |
          cohort_week,first_channel,active_weeks,complete_weeks
          2024-01-01,paid,[0],1
          2024-01-01,paid,"[0, 1]",1
    expect:
      format: csv
      rows: |
        weeks_since,active,is_complete
        0,2,true
        1,1,false
