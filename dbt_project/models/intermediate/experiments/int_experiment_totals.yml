models:
  - name: int_experiment_totals
    description: >
      One row for each experiment, metric and variant, with the sums that the tests need. Only what follows a person's
      entry counts. It also carries the settings, which a Python model cannot read.
    config:
      meta:
        settings:
          - experiments.false_verdict_rate
          - experiments.lift_scale
          - experiments.min_people
          - experiments.uneven_split_p_value
    columns:
      - name: experience_id
        data_type: varchar
        description: "{{ doc('experience_id') }}"
      - name: metric
        data_type: varchar
        description: "{{ doc('experiment_metric') }}"
      - name: variant
        data_type: varchar
        description: "{{ doc('experiment_variant') }}"
      - name: is_baseline
        data_type: boolean
        description: "{{ doc('is_baseline') }}"
      - name: people
        data_type: bigint
        description: "{{ doc('experiment_people') }}"
      - name: planned_share
        data_type: double
        description: "{{ doc('planned_share') }}"
      - name: is_share
        data_type: boolean
        description: True if each person's value is 0 or 1.
      - name: converted
        data_type: bigint
        description: "{{ doc('experiment_converted') }}"
      - name: total
        data_type: double
        description: The sum of the people's values.
      - name: total_of_squares
        data_type: double
        description: The sum of the squares of the people's values.
      - name: people_left_out
        data_type: bigint
        description: "{{ doc('people_left_out') }}"
      - name: first_entered_at
        data_type: timestamptz
        description: "{{ doc('first_entered_at') }}"
      - name: last_entered_at
        data_type: timestamptz
        description: "{{ doc('last_entered_at') }}"
      - name: false_verdict_rate
        data_type: double
        description: The setting `experiments.false_verdict_rate`.
      - name: uneven_split_p_value
        data_type: double
        description: The setting `experiments.uneven_split_p_value`.
      - name: min_people
        data_type: bigint
        description: The setting `experiments.min_people`.
      - name: lift_scale
        data_type: double
        description: The setting `experiments.lift_scale`.

unit_tests:
  - name: only_what_follows_a_persons_entry_counts
    model: int_experiment_totals
    given:
      - input: ref('int_experiment_entries')
        format: csv
        rows: |
          experience_id,person_id,variant,entered_at,session_id,position
          x,pat,a,2024-01-01 10:00:00Z,1,2
          x,sam,a,2024-01-01 10:00:00Z,3,1
          x,saw both,,2024-01-01 10:00:00Z,4,1
      - input: ref('int_experiment_variants')
        format: sql
        rows: |
          select 'x' as experience_id, 'a' as variant, true as is_baseline, 2 as people, 1 as planned_share,
          1 as people_left_out, null as first_entered_at, null as last_entered_at
      - input: ref('fct_events')
        format: csv
        rows: |
          session_id,occurred_at,position,type,name
          1,2024-01-01 10:00:00Z,1,goal,Before
          1,2024-01-01 10:00:00Z,2,goal,Entry
          1,2024-01-01 10:00:00Z,3,goal,Signup
          1,2024-01-01 10:01:00Z,4,goal,Signup
          1,2024-01-01 10:02:00Z,5,download,No goal
          2,2024-01-09 10:00:00Z,1,goal,orders
          4,2024-01-01 11:00:00Z,2,goal,Signup
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id
          1,pat
          2,pat
          3,sam
          4,saw both
      - input: ref('fct_orders')
        format: csv
        rows: |
          order_id,person_id,ordered_at,placed_at,is_return,revenue
          before,pat,2024-01-01 09:00:00Z,2024-01-01 09:00:00Z,false,1000
          dated,pat,2024-01-01 00:00:00Z,2024-01-01 23:59:59Z,false,10
          dated and seen before,pat,2024-01-01 00:00:00Z,2024-01-01 23:59:59Z,false,1000
          begun before,pat,2024-01-02 09:00:00Z,2024-01-02 09:00:00Z,false,20
          credit note for before,pat,2024-01-01 11:00:00Z,2024-01-01 11:00:00Z,true,-1000
          credit note,pat,2024-01-02 09:00:00Z,2024-01-02 09:00:00Z,true,-4
          credit note alone,sam,2024-01-02 09:00:00Z,2024-01-02 09:00:00Z,true,-1000
          left out,saw both,2024-01-02 09:00:00Z,2024-01-02 09:00:00Z,false,1000
      - input: ref('int_order_sessions')
        format: csv
        rows: |
          order_id,occurred_at,is_placed_here
          dated and seen before,2024-01-01 09:00:00Z,true
          begun before,2024-01-01 09:00:00Z,true
    expect:
      format: csv
      rows: |
        metric,converted,total,total_of_squares
        Before,0,0,0
        Entry,0,0,0
        Signup,1,1,1
        goal:orders,1,1,1
        orders,1,1,1
        revenue,1,26,676
