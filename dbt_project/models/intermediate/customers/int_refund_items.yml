models:
  - name: int_refund_items
    description: One row for each line of a tracker's refund as it was sent, with what its product was sold for.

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
