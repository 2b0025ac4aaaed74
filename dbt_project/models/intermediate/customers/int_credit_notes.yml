models:
  - name: int_credit_notes
    description: >
      One row for each return that gives back a refunded sale without carrying its order's id. It has the sale's
      customer, product and amount.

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
