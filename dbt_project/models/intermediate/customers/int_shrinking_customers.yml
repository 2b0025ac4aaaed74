models:
  - name: int_shrinking_customers
    description: >
      One row for each customer whose monthly revenue loses a quarter or more over the insights window, beyond noise.
    config:
      meta:
        settings: [insights.shrinking_share, insights.shrinking_standard_errors]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: share_at_risk
        data_type: double
        description: >
          How far the least-squares line through the months ends below their mean, as a fraction of that mean. At most
          1.

unit_tests:
  - name: a_fall_must_be_both_large_and_clear_and_starts_where_the_history_does
    model: int_shrinking_customers
    given:
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,comparable_from
          2024-01-01,12,2024-08-25
      - input: ref('customer_monthly')
        format: csv
        rows: |
          customer_id,pricing_month,revenue
          halved,2024-09-01,120
          halved,2024-10-01,100
          halved,2024-11-01,80
          halved,2024-12-01,60
          slipping,2024-09-01,100
          slipping,2024-10-01,95
          slipping,2024-11-01,90
          slipping,2024-12-01,85
          noisy,2024-09-01,100
          noisy,2024-10-01,10
          noisy,2024-11-01,90
          noisy,2024-12-01,20
    expect:
      format: csv
      rows: |
        customer_id,share_at_risk
        halved,0.333333333333
