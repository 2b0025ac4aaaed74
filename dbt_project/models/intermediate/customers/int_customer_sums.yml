models:
  - name: int_customer_sums
    description: One row for each customer in the window, with the exact sums from which trends follow.

unit_tests:
  - name: only_whole_months_enter_a_trend
    description: Of eleven whole months, the first is 10 half months before the middle and the last 10 after it.
    model: int_customer_sums
    given:
      - input: ref('customer_monthly')
        format: csv
        rows: |
          pricing_month,revenue
          2023-03-01,1
          2023-04-01,10
          2024-02-01,100
          2024-03-01,1000
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date,as_of_date
          2023-04-01,11,2,2023-03-10,2024-03-10,2024-03-09
    expect:
      format: csv
      rows: |
        revenue,revenue_l12m_sum,revenue_l12m_moment,revenue_ytd_sum,revenue_ytd_moment
        1111,110,900,100,100
