models:
  - name: int_refunded_sales
    description: >
      One row for each product that was sold in an order for which a web tracker reported a refund. Refunds are priced
      from these rows. Amounts are in `currency`.
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('order_id') }}"
      - name: product_id
        data_type: varchar
        description: The product's id, as sent with the sale. Null if none was.
      - name: product_name
        data_type: varchar
        description: The product's name, as sent with the sale. Null if none was.
      - name: is_rest
        data_type: boolean
        description: "{{ doc('is_rest') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: The number of units sold.
      - name: revenue
        data_type: decimal(38, 4)
        description: The revenue of this product in the order.
      - name: currency
        data_type: varchar
        description: The code of the currency of the lines, else of their order. Null if none was sent.
      - name: order_revenue
        data_type: decimal(38, 4)
        description: The revenue of all the order's lines.
      - name: order_price
        data_type: decimal(38, 4)
        description: The order's `price`, which can include tax and shipping, or `order_revenue` if that is higher.
      - name: share_paid
        data_type: double
        description: >
          The fraction of the products' prices that was paid after a discount on the whole order. 1 if there was none.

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
