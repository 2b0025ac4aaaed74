models:
  - name: int_refunds
    description: One row for each refund that a web tracker reported, with the revenue that it takes back.
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('refunded_order_id') }}"
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('refund_at') }}"
      - name: refund_basis
        data_type: varchar
        description: "{{ doc('refund_basis') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('refund_customer_id') }}"
      - name: currency
        data_type: varchar
        description: "{{ doc('refund_currency') }}"
      - name: _source
        data_type: varchar
        description: "{{ doc('row_source') }}"
      - name: rest_line_id
        data_type: varchar
        description: The line id for the part of the refund that its products do not explain.
      - name: has_products
        data_type: boolean
        description: True if the refund names at least one product.
      - name: amount
        data_type: decimal(18, 4)
        description: >
          The revenue that is taken back, as a positive amount in `currency`, without tax and shipping. An order's
          refunds never add up to more than its revenue. Null if no price is known.
      - name: is_whole
        data_type: boolean
        description: True if this refund takes back all of the order's revenue.
      - name: is_in_excess
        data_type: boolean
        description: >
          True if earlier refunds have already taken back all of the order's revenue. Such a refund gets no lines.

unit_tests:
  - name: a_refund_is_without_tax_and_shipping_and_never_more_than_its_sale
    model: int_refunds
    given:
      - input: ref('int_refunded_sales')
        format: csv
        rows: |
          order_id,order_revenue,order_price
          halves,100,118
          product,100,118
          whole,100,118
      - input: ref('int_refund_items')
        format: csv
        rows: |
          order_id,ordered_at,refund_basis,is_rest,stated,paid_for
          halves,2024-03-01,gross,true,59,
          halves,2024-03-02,net,true,70,
          halves,2024-03-03,net,true,5,
          product,2024-03-01,gross,false,20,20
          product,2024-03-01,gross,true,1.6,
          whole,2024-03-01,gross,true,118,
          no sale,2024-03-01,gross,true,7,
          no price,2024-03-01,items,false,0,
    expect:
      format: csv
      rows: |
        order_id,amount,is_whole,is_in_excess
        halves,50,false,false
        halves,50,false,false
        halves,0,false,true
        product,20,false,false
        whole,100,true,false
        no sale,7,false,false
        no price,,false,false
