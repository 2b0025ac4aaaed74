models:
  - name: customer_value
    description: >
      One row for each customer who has bought up to the end of the insights window, with their status, the revenue at
      risk and a forecast. Money is in the reporting currency, after returns. The `expected_` columns are null with too
      little history.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: customer_name
        data_type: varchar
        description: "{{ doc('customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('customer_group') }}"
      - name: status
        data_type: varchar
        description: "{{ doc('customer_status') }}"
      - name: purchase_days
        data_type: integer
        description: "{{ doc('purchase_days') }}"
      - name: first_purchase_date
        data_type: date
        description: "{{ doc('first_purchase_date') }}"
      - name: last_purchase_date
        data_type: date
        description: "{{ doc('last_purchase_date') }}"
      - name: silent_days
        data_type: integer
        description: "{{ doc('silent_days_of_customer') }}"
      - name: usual_gap_days
        data_type: double
        description: "{{ doc('usual_gap_days') }}"
      - name: yearly_revenue
        data_type: decimal(18, 4)
        description: The revenue of the twelve calendar months that end with the last purchase, less any returns since.
      - name: revenue_at_risk
        data_type: decimal(18, 4)
        description: >
          `yearly_revenue` for a customer who is `Lapsed` or `At risk`. For one who is `Shrinking`, the part of it that
          is lost if they stay where their trend ends. Otherwise 0.
      - name: expected_orders_90d
        data_type: decimal(18, 4)
        description: The expected number of purchase days in the 90 days after the window.
      - name: expected_revenue_90d
        data_type: decimal(18, 4)
        description: The expected revenue in those days, by the method that `forecast_accuracy` has chosen.
      - name: expected_revenue_12m
        data_type: decimal(18, 4)
        description: The same for the twelve months after the window.
      - name: expected_margin_90d
        data_type: decimal(18, 4)
        description: >
          `expected_revenue_90d` at the margin share of the months of `yearly_revenue`. Null if those have no known
          cost.
      - name: expected_margin_12m
        data_type: decimal(18, 4)
        description: The same for `expected_revenue_12m`.
      - name: expected_quantity_90d
        data_type: decimal(18, 4)
        description: The units that `expected_revenue_90d` buys, at the average price of the months of `yearly_revenue`.
      - name: costed_share
        data_type: double
        description: The fraction of `yearly_revenue` whose cost is known.

unit_tests:
  - name: the_revenue_at_risk_is_a_share_of_the_last_year_of_buying
    model: customer_value
    given:
      - input: ref('int_purchase_histories')
        format: csv
        rows: |
          customer_id,is_backtest,last_purchase_date
          lapsed,false,2023-12-31
          fading,false,2024-12-31
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          customer_id,slice_date,revenue
          lapsed,2022-12-01,999
          lapsed,2023-01-01,110
          lapsed,2024-01-01,-10
          fading,2024-10-01,100
          fading,2025-01-01,999
      - input: ref('insights_window')
        format: csv
        rows: |
          end_date
          2025-01-01
      - input: ref('int_customer_statuses')
        format: csv
        rows: |
          customer_id,share_at_risk
          lapsed,1
          fading,0.4
      - {input: "ref('forecast_accuracy')", rows: []}
      - {input: "ref('int_model_forecasts')", rows: []}
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          lapsed
          fading
    expect:
      format: csv
      rows: |
        customer_id,revenue_at_risk,expected_revenue_90d
        lapsed,100,
        fading,40,

  - name: the_chosen_method_gives_the_forecast_and_the_costed_lines_its_margin
    description: The model's year is three of its quarters, so the last quarter counts three times too.
    model: customer_value
    given:
      - input: ref('int_purchase_histories')
        format: csv
        rows: |
          customer_id,is_backtest,last_purchase_date,last_quarter_orders,last_quarter_revenue
          a,false,2024-12-01,3,100
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          customer_id,slice_date,revenue,margin,revenue_with_margin,quantity
          a,2024-12-01,200,10,50,20
      - input: ref('insights_window')
        format: csv
        rows: |
          start_date,end_date
          2024-01-01,2025-01-01
      - {input: "ref('int_customer_statuses')", rows: [{customer_id: a}]}
      - input: ref('forecast_accuracy')
        format: csv
        rows: |
          model_weight,is_chosen
          1,false
          0.5,true
      - input: ref('int_model_forecasts')
        format: csv
        rows: |
          customer_id,is_backtest,quarter_orders,quarter_revenue,year_revenue
          a,false,2,60,180
          a,true,9,999,999
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          a
    expect:
      format: csv
      rows: |
        expected_orders_90d,expected_revenue_90d,expected_revenue_12m,expected_margin_12m,expected_quantity_90d,costed_share
        2.5,80,240,48,8,0.25
