models:
  - name: experiment_results
    description: >
      One row for each experiment, metric and variant, compared with the baseline. A person enters with their first
      event that has the experiment's id and a variant, and only what follows counts.
    config:
      contract: {enforced: true}
      meta:
        needs: [events]
    columns:
      - name: experience_id
        data_type: varchar
        description: "{{ doc('experience_id') }}"
      - name: experience_name
        data_type: varchar
        description: Its name in `experience_definitions`, else its id.
      - name: status
        data_type: varchar
        description: "{{ doc('experience_status') }}"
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
      - name: converted
        data_type: bigint
        description: "{{ doc('experiment_converted') }}"
      - name: mean
        data_type: double
        description: The share of the people who converted, or their revenue for each person. Null with no people.
      - name: lift
        data_type: double
        description: >
          How much larger the mean is than the baseline's: 0.1 is 10%. Null for the baseline, and unless its mean is
          above 0.
      - name: lift_low
        data_type: double
        description: "{{ doc('lift_low') }}"
      - name: lift_high
        data_type: double
        description: "{{ doc('lift_high') }}"
      - name: p_value
        data_type: double
        description: "{{ doc('experiment_p_value') }}"
      - name: verdict
        data_type: varchar
        description: "{{ doc('verdict') }}"
      - name: planned_share
        data_type: double
        description: "{{ doc('planned_share') }}"
      - name: split_p_value
        data_type: double
        description: "{{ doc('split_p_value') }}"
      - name: people_left_out
        data_type: bigint
        description: "{{ doc('people_left_out') }}"
      - name: first_entered_at
        data_type: timestamptz
        description: "{{ doc('first_entered_at') }}"
      - name: last_entered_at
        data_type: timestamptz
        description: "{{ doc('last_entered_at') }}"

unit_tests:
  - name: lift_is_relative_to_a_baseline_that_has_something_and_names_come_from_definitions
    model: experiment_results
    given:
      - input: ref('int_experiment_totals')
        format: csv
        rows: |
          experience_id,metric,variant,is_baseline,people,total
          x,orders,a,true,8,2
          x,orders,b,false,16,6
          x,orders,c,false,0,0
          y,orders,a,true,8,0
          y,orders,b,false,8,1
      - input: ref('int_experiment_statistics')
        format: csv
        rows: |
          experience_id,metric,variant
          x,orders,a
          x,orders,b
          x,orders,c
          y,orders,a
          y,orders,b
      - input: source('collection', 'experience_definitions')
        format: csv
        rows: |
          experience_id,name
          x,New checkout
    expect:
      format: csv
      rows: |
        experience_name,variant,mean,lift
        New checkout,a,0.25,
        New checkout,b,0.375,0.5
        New checkout,c,,
        y,a,0,
        y,b,0.125,
