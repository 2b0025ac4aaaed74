models:
  - name: int_purchase_days
    description: >
      One row for each customer and month of all history that has a purchase day: a day on which their counted revenue
      is positive.
    config:
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: day_bits
        data_type: integer
        description: One bit for each day of the month, set for a purchase day. The lowest bit is the 1st.
      - name: first_day_revenue
        data_type: decimal(18, 4)
        description: The revenue of the month's first purchase day.

unit_tests:
  - name: a_day_is_a_purchase_day_if_its_counted_lines_add_up_to_more_than_nothing
    model: int_purchase_days
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,order_date,revenue,is_counted
          a,2024-01-01,900,true
          a,2024-01-01,-900,true
          a,2024-01-02,10,true
          a,2024-01-02,-3,true
          a,2024-01-03,5,false
          a,2024-01-31,5,true
          a,2024-02-01,-5,true
          ,2024-01-01,5,true
    expect:
      format: csv
      rows: |
        customer_id,pricing_month,day_bits,first_day_revenue
        a,2024-01-01,1073741826,7
