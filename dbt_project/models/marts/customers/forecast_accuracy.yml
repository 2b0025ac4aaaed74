models:
  - name: forecast_accuracy
    description: >
      One row for each method of forecasting, with how it did on the window's last three months when it knew only what
      came before. It is empty with too little history.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.blend_weight]
        needs: [order_items, orders]
    columns:
      - name: method
        data_type: varchar
        description: >
          `model` (BG/NBD and Gamma-Gamma), `last_quarter` (the three months before, again) or `blend` (their mean).
      - name: actual
        data_type: decimal(38, 4)
        description: The revenue in the held-out months, after returns, of the customers who had bought before them.
      - name: predicted
        data_type: decimal(38, 4)
        description: What the method forecast for those customers.
      - name: rmse
        data_type: double
        description: The root of the mean squared error for one customer, in the reporting currency.
      - name: is_chosen
        data_type: boolean
        description: True for the method with the least error, which feeds `customer_value`. The simpler one wins a tie.
      - name: model_weight
        data_type: double
        description: The fitted model's part in the method, from 0 to 1. The rest is the last quarter again.
      - name: customers
        data_type: bigint
        description: The number of customers who had bought before the held-out months.
      - name: start_date
        data_type: date
        description: The first day of the held-out months.
      - name: end_date
        data_type: date
        description: The day after their last.

unit_tests:
  - name: the_method_with_the_least_squared_error_on_known_customers_is_chosen
    model: forecast_accuracy
    given:
      - input: ref('int_model_forecasts')
        format: csv
        rows: |
          customer_id,is_backtest,quarter_revenue
          a,true,60
          a,false,999
          new,false,999
      - input: ref('int_purchase_histories')
        format: csv
        rows: |
          customer_id,is_backtest,last_quarter_revenue
          a,true,120
          a,false,100
          new,false,500
      - input: ref('insights_window')
        format: csv
        rows: |
          end_date
          2024-07-01
    expect:
      format: csv
      rows: |
        method,actual,predicted,rmse,is_chosen
        last_quarter,100,120,20,false
        blend,100,90,10,true
        model,100,60,40,false
