models:
  - name: int_split_orders
    description: >
      The orders that have several counted rows in `int_order_parts`, such as those with a later return. Each has a row
      for the whole order, with `sign` 1, and one for each part, with -1. So adding these rows, times their sign, to a
      sum of parts gives the sum of orders.
    config:
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('whole_order_id') }}"
      - name: customer_id
        data_type: varchar
        description: The customer. A whole order has that of its sale, since a return may name whoever booked it.
      - name: ordered_at
        data_type: timestamptz
        description: The time (UTC). A whole order has that of its first part that is no return.
      - name: is_return
        data_type: boolean
        description: True if the lines only take money off.
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('order_revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('order_margin') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('costed_revenue') }}"
      - name: sign
        data_type: integer
        description: 1 for a whole order, and -1 for a part.
      - name: order_date
        data_type: date
        description: The day of `ordered_at`, in the reporting time zone.

unit_tests:
  - name: an_order_is_net_of_its_returns_and_has_the_time_and_customer_of_its_sale
    model: int_split_orders
    given:
      - input: ref('int_order_parts')
        format: csv
        rows: |
          order_id,ordered_at,customer_id,_top_sign,_is_return,revenue,margin,_left_out_reason
          a,2024-01-09 10:00:00Z,clerk,-1,true,-50,-20,
          a,2024-01-10 10:00:00Z,pat,1,false,120,40,
          a,2024-01-01 10:00:00Z,pat,1,false,9,,cancelled
          whole,2024-01-10 10:00:00Z,pat,1,false,7,,
          whole,2024-01-01 10:00:00Z,pat,1,false,9,,cancelled
          credit note,2024-02-01 10:00:00Z,sam,-1,true,-1,,
          credit note,2024-03-01 10:00:00Z,sam,-1,true,-2,,
    expect:
      format: csv
      rows: |
        order_id,sign,order_date,customer_id,is_return,revenue,margin
        a,1,2024-01-10,pat,false,70,20
        a,-1,2024-01-09,clerk,true,-50,-20
        a,-1,2024-01-10,pat,false,120,40
        credit note,1,2024-02-01,sam,true,-3,
        credit note,-1,2024-02-01,sam,true,-1,
        credit note,-1,2024-03-01,sam,true,-2,
