models:
  - name: int_model_forecasts
    description: >
      The fitted model's forecast for each row of `int_purchase_histories`, with the parameters of its fit. It is empty
      with too little history.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: is_backtest
        data_type: boolean
        description: "{{ doc('is_backtest') }}"
      - name: quarter_orders
        data_type: decimal(18, 4)
        description: The expected number of purchase days in the next quarter.
      - name: quarter_revenue
        data_type: decimal(18, 4)
        description: The expected revenue in the next quarter.
      - name: year_revenue
        data_type: decimal(18, 4)
        description: The expected revenue in the next 365 days.
      - name: r
        data_type: double
        description: "{{ doc('parameter_r') }}"
      - name: alpha
        data_type: double
        description: "{{ doc('parameter_alpha') }}"
      - name: a
        data_type: double
        description: "{{ doc('parameter_a') }}"
      - name: b
        data_type: double
        description: "{{ doc('parameter_b') }}"
      - name: p
        data_type: double
        description: "{{ doc('parameter_p') }}"
      - name: q
        data_type: double
        description: "{{ doc('parameter_q') }}"
      - name: gamma
        data_type: double
        description: "{{ doc('parameter_gamma') }}"
