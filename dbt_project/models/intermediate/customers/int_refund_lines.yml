models:
  - name: int_refund_lines
    description: >
      One row for each line of a web tracker's refund, with its final amount. In `stg_order_items` these take the place
      of the refund's lines as they were sent.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('refunded_order_id') }}"
      - name: line_id
        data_type: varchar
        description: The id of this line of the refund.
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('refund_at') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('refund_customer_id') }}"
      - name: product_id
        data_type: varchar
        description: The product's id. Null if neither the refund nor the sale has one.
      - name: product_name
        data_type: varchar
        description: >
          The product's name, or `(rest of order)` for the part of the refund that its products do not explain. Null if
          it has none.
      - name: quantity
        data_type: decimal(18, 4)
        description: >
          The number of units that are refunded, as a negative number. `(rest of order)` has 0, or -1 if it is the
          refund's only line.
      - name: revenue
        data_type: decimal(18, 4)
        description: >
          The change in revenue, in `currency`: negative for money paid back. Null if neither the refund nor the sale
          gives a price.
      - name: currency
        data_type: varchar
        description: "{{ doc('refund_currency') }}"
      - name: _source
        data_type: varchar
        description: "{{ doc('row_source') }}"

unit_tests:
  - name: a_refunds_lines_add_up_to_it_and_a_whole_one_mirrors_its_sale
    model: int_refund_lines
    given:
      - input: ref('int_refunds')
        format: csv
        rows: |
          order_id,ordered_at,refund_basis,rest_line_id,has_products,amount,is_whole,is_in_excess
          part,2024-03-01,items,r,true,45,false,false
          part,2024-03-02,items,r,true,0,false,true
          whole,2024-03-01,gross,r,false,100,true,false
      - input: ref('int_refund_items')
        format: csv
        rows: |
          order_id,ordered_at,refund_basis,product_id,quantity,is_rest,stated,sold_for
          part,2024-03-01,items,mug,-1,false,0,50
          part,2024-03-02,items,mug,-1,false,0,50
          whole,2024-03-01,gross,,-1,true,118,
      - input: ref('int_refunded_sales')
        format: csv
        rows: |
          order_id,product_id,is_rest,quantity,revenue
          whole,mug,false,2,100
    expect:
      format: csv
      rows: |
        order_id,product_id,quantity,revenue
        part,mug,-1,-50
        part,,0,5
        whole,mug,-2,-100
