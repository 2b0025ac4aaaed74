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
      - input: ref('int_order_parts')
        format: csv
        rows: |
          customer_id,order_date,ordered_at,revenue,_left_out_reason
          a,2024-01-01,2024-01-01 10:00:00Z,900,
          a,2024-01-01,2024-01-01 11:00:00Z,-900,
          a,2024-01-02,2024-01-02 10:00:00Z,10,
          a,2024-01-02,2024-01-02 11:00:00Z,-3,
          a,2024-01-03,2024-01-03 10:00:00Z,5,cancelled
          a,2024-01-31,2024-01-31 10:00:00Z,1,
          only returns,2024-01-01,2024-01-01 10:00:00Z,-1,
          ,2024-01-01,2024-01-01 10:00:00Z,1,
    expect:
      format: csv
      rows: |
        customer_id,day_bits,first_day_revenue
        a,1073741826,7
