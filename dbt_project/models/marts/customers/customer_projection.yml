models:
  - name: customer_projection
    description: >
      Three rows for each customer with sales in the insights window: a forecast for the three months after its last
      whole month. It continues the least-squares line through the whole months, or their mean where there is too little
      history. It ignores seasons.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.min_active_months]
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: pricing_month
        data_type: date
        description: The month of the forecast, as its first day.
      - name: revenue
        data_type: decimal(18, 4)
        description: The forecast of revenue, in the reporting currency. Never below zero.
      - name: margin
        data_type: decimal(18, 4)
        description: >
          The forecast of margin, in the reporting currency. 0 where no revenue is forecast, and null if no cost is
          known.
      - name: quantity
        data_type: decimal(18, 4)
        description: The forecast of the number of units. Never below zero.

unit_tests:
  - name: the_line_through_the_months_goes_on_but_not_below_zero
    model: customer_projection
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,months_with_sales,revenue_l12m_sum,revenue_l12m_moment
          10 20 up to 120,4095,780,2860
          125 115 down to 15,4095,840,-2860
          120 once,1,120,1320
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
    expect:
      format: csv
      rows: |
        customer_id,pricing_month,revenue
        10 20 up to 120,2025-01-01,130
        10 20 up to 120,2025-02-01,140
        10 20 up to 120,2025-03-01,150
        125 115 down to 15,2025-01-01,5
        125 115 down to 15,2025-02-01,0
        125 115 down to 15,2025-03-01,0
        120 once,2025-01-01,10
        120 once,2025-02-01,10
        120 once,2025-03-01,10
