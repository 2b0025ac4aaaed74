models:
  - name: int_experiment_variants
    description: One row for each variant that was seen or planned, of each experiment that somebody has entered.
    config:
      meta:
        settings: [experiments.planned_shares]
    columns:
      - name: experience_id
        data_type: varchar
        description: "{{ doc('experience_id') }}"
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
  - name: control_is_the_baseline_else_the_first_and_shares_are_equal_unless_planned
    model: int_experiment_variants
    overrides:
      vars:
        settings.experiments.planned_shares: {"it's": {a: 3, b: 1}, not begun: {a: 1}}
    given:
      - input: ref('int_experiment_entries')
        format: sql
        rows: |
          select experience_id, variants, if(len(variants) = 1, variants[1], null) as variant, null::timestamptz as entered_at
          from (values ('x', ['B']), ('x', ['B']), ('x', ['B', 'Control']), ('it''s', ['b']), ('it''s', ['z']))
          as entries (experience_id, variants)
    expect:
      format: csv
      rows: |
        experience_id,variant,is_baseline,people,planned_share,people_left_out
        x,B,false,2,0.5,1
        x,Control,true,0,0.5,1
        it's,a,true,0,0.75,0
        it's,b,false,1,0.25,0
        it's,z,false,1,0,0
