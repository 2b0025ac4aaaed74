models:
  - name: int_refunded_sales
    description: One row for each product of an order of which a tracker has reported a refund.

unit_tests:
  - name: a_refunded_orders_products_share_its_discount_and_are_the_shops_if_it_has_them
    model: int_refunded_sales
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,product_id,product_name,quantity,unit_price,revenue,status,refund_basis,_source
          a,mug,,2,50,,,,ga4
          a,pen,,1,20,,cancelled,,ga4
          a,,(rest of order),0,,-10,,,ga4
          a,mug,,-1,0,,,items,ga4
          kept,mug,,1,50,,,,ga4
          both,mug,,1,50,,,,ga4
          both,mug,,1,48,,,,erp
          both,mug,,-1,0,,,items,ga4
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
        both,mug,false,48,48,48,1
