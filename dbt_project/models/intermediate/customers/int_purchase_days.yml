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
  - name: a_day_that_was_summed_in_parts_is_summed_again_from_its_lines
    model: int_purchase_days
    given:
      - input: ref('int_line_sums')
        format: csv
        rows: |
          _is_day,customer_id,pricing_month,_left_out_reason,_day_parts,_day_bits,_purchase_bits,_first_day_revenue
          false,renamed,2024-01-01,,1,4,4,30
          false,renamed,2024-01-01,,2,3,2,20
          false,renamed,2024-01-01,cancelled,1,8,8,40
          false,two shops,2024-01-01,,3,3,3,900
          false,returns,2024-01-01,,1,1,0,
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,order_date,revenue,is_counted
          two shops,2024-01-01,900,true
          two shops,2024-01-01,-900,true
          two shops,2024-01-02,7,true
          two shops,2024-01-03,5,false
    expect:
      format: csv
      rows: |
        customer_id,day_bits,first_day_revenue
        renamed,6,20
        two shops,2,7
