models:
  - name: int_refund_items
    description: >
      One row for each line of a refund that a web tracker such as GA4 reported, with what its units were sold for.
      Trackers often send a refund without prices.
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('refunded_order_id') }}"
      - name: line_id
        data_type: varchar
        description: The id that ingest gave this line of the refund.
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('refund_at') }}"
      - name: refund_basis
        data_type: varchar
        description: "{{ doc('refund_basis') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('refund_customer_id') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: The number of units that are refunded, as a negative number.
      - name: currency
        data_type: varchar
        description: "{{ doc('refund_currency') }}"
      - name: _source
        data_type: varchar
        description: "{{ doc('row_source') }}"
      - name: is_rest
        data_type: boolean
        description: "{{ doc('is_rest') }}"
      - name: stated
        data_type: decimal(18, 4)
        description: >
          The amount that the refund states for this line, positive for money paid back, in `currency`. Null if it
          states none.
      - name: product_id
        data_type: varchar
        description: "The product's id: as sent with the refund, else as in the sale. Null if neither has one."
      - name: product_name
        data_type: varchar
        description: "The product's name: as sent with the refund, else as in the sale. Null if neither has one."
      - name: sold_for
        data_type: double
        description: >
          What these units cost at their price in the sale, in `currency`. Null if the sale or the product is not found.
      - name: paid_for
        data_type: double
        description: "`sold_for`, less these units' share of any discount on the whole order."

unit_tests:
  - name: a_refunded_product_finds_its_sale_by_id_or_name_and_in_its_own_currency
    model: int_refund_items
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,line_id,product_id,product_name,quantity,unit_price,currency,refund_basis
          a,by id,mug,,-1,0,,items
          a,by name,,Mug,-2,45,EUR,items
          a,in dollars,mug,,-1,0,USD,items
      - input: ref('int_refunded_sales')
        format: csv
        rows: |
          order_id,product_id,product_name,quantity,revenue,currency,share_paid
          a,mug,Mug,2,100,EUR,0.9
    expect:
      format: csv
      rows: |
        line_id,product_id,stated,sold_for,paid_for
        by id,mug,0,50,45
        by name,mug,90,100,90
        in dollars,mug,0,,
