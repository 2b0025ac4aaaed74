models:
  - name: int_refunded_sales
    description: One row for each product of an order of which a tracker has reported a refund.

unit_tests:
  - name: a_refunded_orders_products_share_its_discount
    model: int_refunded_sales
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,product_id,product_name,quantity,unit_price,revenue,status,refund_basis
          a,mug,,2,50,,,
          a,pen,,1,20,,cancelled,
          a,,(rest of order),0,,-10,,
          a,mug,,-1,0,,,items
          kept,mug,,1,50,,,
      - input: source('collection', 'orders')
        format: csv
        rows: |
          order_id,price
          a,108
    expect:
      format: csv
      rows: |
        order_id,product_id,is_rest,revenue,order_revenue,order_price,share_paid
        a,mug,false,100,90,108,0.9
        a,,true,-10,90,108,0.9
