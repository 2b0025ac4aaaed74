models:
  - name: stg_order_items
    description: One row for each sales line or order without lines, filled in from its order.

unit_tests:
  - name: a_line_takes_from_its_order_what_it_lacks_and_a_bare_order_is_one_line
    model: stg_order_items
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,line_id,quantity,unit_price,revenue,status
          a,1,3,2.55,,
          a,2,,,5,shipped
      - input: source('collection', 'orders')
        format: csv
        rows: |
          order_id,customer_id,price,status
          a,c1,12.65,Canceled
          b,c2,20,PAYMENT_PENDING
      - input: ref('int_orders_without_lines')
        format: csv
        rows: |
          order_id
          b
    expect:
      format: csv
      rows: |
        order_id,line_id,customer_id,quantity,revenue,status_class
        a,1,c1,3,7.65,cancelled
        a,2,c1,1,5,
        b,,c2,1,20,payment_pending
