models:
  - name: int_credit_notes
    description: >
      One row for each return that pays back a sale with a refunded status, but does not carry that order's id. It is
      recognised by the sale's customer, product and amount. The sale is already left out, so its return must be too.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: The return's own order id, which is not the sale's. Null if none was sent.
      - name: ordered_at
        data_type: timestamptz
        description: When the return was made (UTC).
      - name: customer_id
        data_type: varchar
        description: "{{ doc('sent_customer_id') }}"
      - name: contact_lookup
        data_type: varchar
        description: "{{ doc('contact_lookup') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: The return's negative amount, in the currency of the sale.

unit_tests:
  - name: a_refunded_sale_accounts_for_one_later_credit_note
    model: int_credit_notes
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          order_id,ordered_at,customer_id,product_id,revenue,status_class
          sale,2024-01-05,c,p,5,refunded
          too early,2024-01-04,c,p,-5,
          other customer,2024-01-06,d,p,-5,
          other amount,2024-01-06,c,p,-4,
          stands,2024-01-05,c,p,5,
          stands,2024-01-06,c,p,-5,
          its note,2024-01-07,c,p,-5,refunded
          one too many,2024-01-08,c,p,-5,
          with own return,2024-01-05,c,p,5,refunded
          with own return,2024-01-06,c,p,-5,
    expect:
      format: csv
      rows: |
        order_id
        its note
