models:
  - name: stg_order_items
    description: >
      One row for each sales line, and for each order that was sent without lines. A line takes its order's customer,
      currency and status where it has none. Amounts are not yet converted, and lines that do not count are included:
      for reports, read `fct_order_items`. Any columns of your own follow as text.
    config:
      meta:
        settings: [currency, timezone]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('line_order_id') }}"
      - name: line_id
        data_type: varchar
        description: "{{ doc('line_id') }}"
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('ordered_at') }}"
      - name: order_date
        data_type: date
        description: "{{ doc('order_date') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('sent_customer_id') }}"
      - name: contact_lookup
        data_type: varchar
        description: "{{ doc('contact_lookup') }}"
      - name: customer_name
        data_type: varchar
        description: "{{ doc('line_customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('line_customer_group') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: product_name
        data_type: varchar
        description: The product's name, as sent with the line. Null if none was.
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('line_quantity') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: >
          The line's total in `currency`: as sent, else its unit price times its quantity. Negative for a return, and
          null if it has no amount.
      - name: cost
        data_type: decimal(18, 4)
        description: The cost of the whole line in `currency`, as sent. Null if none was.
      - name: margin
        data_type: decimal(18, 4)
        description: The margin of the whole line in `currency`, as sent. Null if none was.
      - name: list_price
        data_type: decimal(18, 4)
        description: The price of one unit before discounts in `currency`, as sent. Null if none was.
      - name: currency
        data_type: varchar
        description: "{{ doc('source_currency') }}"
      - name: status
        data_type: varchar
        description: "{{ doc('status') }}"
      - name: status_class
        data_type: varchar
        description: "{{ doc('status_class') }}"
      - name: _tracker_reason
        data_type: varchar
        description: >
          For a web tracker's line: `replaced_by_shop` if your shop reports the same sale or refund, and
          `same_days_as_shop` if it may. Otherwise null.
      - name: source
        data_type: varchar
        description: "{{ doc('source') }}"

unit_tests:
  - name: a_line_takes_from_its_order_what_it_lacks_and_a_bare_order_is_one_line
    model: stg_order_items
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,line_id,quantity,unit_price,revenue,status,_source
          a,1,3,2.55,,,order_items
          a,2,,,5,shipped,order_items
      - input: source('collection', 'orders')
        format: csv
        rows: |
          order_id,customer_id,price,status,_source
          a,c1,12.65,Canceled,orders
          b,c2,20,PAYMENT_PENDING,orders
      - input: ref('int_orders_without_lines')
        format: csv
        rows: |
          order_id
          b
      - input: ref('int_statuses')
        format: csv
        rows: |
          status,status_class
          Canceled,cancelled
          PAYMENT_PENDING,payment_pending
          shipped,
      - {input: "ref('int_tracker_orders')", rows: []}
      - {input: "ref('int_refund_lines')", rows: []}
    expect:
      format: csv
      rows: |
        order_id,line_id,customer_id,quantity,revenue,status_class
        a,1,c1,3,7.65,cancelled
        a,2,c1,1,5,
        b,,c2,1,20,payment_pending

  - name: only_a_trackers_lines_give_way_and_only_they_take_anything_from_its_order
    model: stg_order_items
    overrides:
      vars:
        settings.currency: EUR
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,line_id,product_id,product_name,refund_basis,_source
          a,1,,Green tea,,erp
          a,tea,T1,Green tea,,ga4
          a,rest,,(rest of order),,ga4
          b,tea,T1,,,ga4
          b,refund-1-as-sent,T1,,items,ga4
      - input: ref('int_refund_lines')
        format: csv
        rows: |
          order_id,line_id,product_id,_source
          b,refund-1-tea,T1,ga4
      - input: source('collection', 'orders')
        format: csv
        rows: |
          order_id,status,currency,_source
          a,refunded,USD,ga4
      - input: ref('int_tracker_orders')
        format: csv
        rows: |
          order_id,left_out_reason,has_shop_return
          a,replaced_by_shop,false
          b,,true
      - {input: "ref('int_orders_without_lines')", rows: []}
      - {input: "ref('int_statuses')", rows: []}
    expect:
      format: csv
      rows: |
        order_id,line_id,product_id,status,currency,_tracker_reason
        a,1,Green tea,,EUR,
        a,tea,T1,refunded,USD,replaced_by_shop
        a,rest,,refunded,USD,replaced_by_shop
        b,tea,T1,,EUR,
        b,refund-1-tea,T1,,EUR,replaced_by_shop
