models:
  - name: customer_projection
    description: >
      Three rows for each customer in `customer_value`, one for each month after the window's last whole one. Each has a
      third of their forecast for 90 days. It is empty with too little history.
    config:
      contract: {enforced: true}
      meta:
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
        description: The forecast of margin, in the reporting currency. Null if no cost is known.
      - name: quantity
        data_type: decimal(18, 4)
        description: The forecast of the number of units. Never below zero.
      - name: costed_share
        data_type: double
        description: The fraction of the customer's past revenue on whose known cost the margin rests.

unit_tests:
  - name: the_forecast_is_spread_over_the_three_months_after_the_last_whole_one
    model: customer_projection
    given:
      - input: ref('customer_value')
        format: csv
        rows: |
          customer_id,expected_revenue_90d,expected_margin_90d
          a,90,30
          no forecast,,
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months
          2024-01-01,11
    expect:
      format: csv
      rows: |
        customer_id,pricing_month,revenue,margin
        a,2024-12-01,30,10
        a,2025-01-01,30,10
        a,2025-02-01,30,10
