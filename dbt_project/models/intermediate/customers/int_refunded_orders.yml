models:
  - name: int_refunded_orders
    description: >
      One row for each order that has a sold line with a refunded status. Such a line does not count, so the returns
      that pay it back must not either.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('order_id') }}"
      - name: is_refunded_whole
        data_type: boolean
        description: True if none of the order's sold lines has the status of a sale.
      - name: refunded_product_ids
        data_type: varchar[]
        description: The products of the order's lines that have a refunded status.

unit_tests:
  - name: an_order_is_refunded_whole_when_none_of_its_sales_stands
    model: int_refunded_orders
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          order_id,product_id,revenue,status_class,_tracker_reason
          whole,p,5,refunded,
          part,p,5,refunded,
          part,q,5,,
          credit,p,-5,refunded,
          tracked,p,5,refunded,replaced_by_shop
    expect:
      format: csv
      rows: |
        order_id,is_refunded_whole,refunded_product_ids
        whole,true,[p]
        part,false,[p]
