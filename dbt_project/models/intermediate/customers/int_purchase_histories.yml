models:
  - name: int_purchase_histories
    description: >
      What a forecast may know of each customer who has a purchase day: one row as of the window's last day, and one as
      of three months earlier.
    config:
      meta:
        settings: [insights.min_forecast_months]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: is_backtest
        data_type: boolean
        description: "{{ doc('is_backtest') }}"
      - name: purchase_days
        data_type: integer
        description: "{{ doc('purchase_days') }}"
      - name: last_quarter_orders
        data_type: integer
        description: The purchase days in the last three months that the row knows.
      - name: first_purchase_date
        data_type: date
        description: "{{ doc('first_purchase_date') }}"
      - name: last_purchase_date
        data_type: date
        description: "{{ doc('last_purchase_date') }}"
      - name: first_day_revenue
        data_type: decimal(18, 4)
        description: The revenue of the first purchase day.
      - name: span_days
        data_type: integer
        description: The days from the first purchase to the last.
      - name: age_days
        data_type: integer
        description: The days from the first purchase to the last day that the row knows.
      - name: revenue
        data_type: decimal(18, 4)
        description: All revenue up to that day, after returns.
      - name: last_quarter_revenue
        data_type: decimal(18, 4)
        description: The part of it in the last three months that the row knows.
      - name: quarter_days
        data_type: integer
        description: >
          How far ahead to forecast: 90 days, or in a backtest the length of the held-out months.
      - name: has_enough_history
        data_type: boolean
        description: True if the loaded history is long enough for a forecast. It is the same in all rows.

unit_tests:
  - name: the_backtest_knows_nothing_of_the_last_three_months_and_neither_row_of_later_days
    description: Customer a buys on 2 January, 2 and 3 April, and 3 July.
    model: int_purchase_histories
    given:
      - input: ref('insights_window')
        format: csv
        rows: |
          end_date,comparable_from
          2024-07-03,2024-01-03
      - input: ref('int_purchase_days')
        format: csv
        rows: |
          customer_id,pricing_month,day_bits,first_day_revenue
          a,2024-01-01,2,10
          a,2024-04-01,6,20
          a,2024-07-01,4,80
          new,2024-05-01,1,5
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          customer_id,slice_date,revenue
          a,2024-01-01,10
          a,2024-04-01,20
          a,2024-04-03,40
          a,2024-07-03,80
          new,2024-05-01,5
    expect:
      format: csv
      rows: |
        customer_id,is_backtest,purchase_days,last_quarter_orders,last_purchase_date,span_days,age_days,first_day_revenue,revenue,last_quarter_revenue,has_enough_history
        a,false,3,1,2024-04-03,92,182,10,70,40,true
        a,true,2,1,2024-04-02,91,91,10,30,20,true
        new,false,1,1,2024-05-01,0,62,5,5,5,true
