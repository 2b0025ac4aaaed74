models:
  - name: int_experiment_statistics
    description: One row for each experiment, metric and variant, with the outcome of its statistical tests.
    config:
      meta:
        needs: [events]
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
      - name: lift_low
        data_type: double
        description: "{{ doc('lift_low') }}"
      - name: lift_high
        data_type: double
        description: "{{ doc('lift_high') }}"
      - name: p_value
        data_type: double
        description: "{{ doc('experiment_p_value') }}"
      - name: split_p_value
        data_type: double
        description: "{{ doc('split_p_value') }}"
      - name: verdict
        data_type: varchar
        description: "{{ doc('verdict') }}"
