models:
  - name: int_refund_lines
    description: The negative lines of trackers' refunds, which take the place of those that were sent.

unit_tests:
  - name: a_refunds_lines_add_up_to_it_and_a_whole_one_mirrors_its_sale
    model: int_refund_lines
    given:
      - input: ref('int_refunds')
        format: csv
        rows: |
          order_id,ordered_at,refund_basis,rest_line_id,has_products,amount,is_whole,is_in_excess
          part,2024-03-01,items,r,true,45,false,false
          part,2024-03-02,items,r,true,0,false,true
          whole,2024-03-01,gross,r,false,100,true,false
      - input: ref('int_refund_items')
        format: csv
        rows: |
          order_id,ordered_at,refund_basis,product_id,quantity,is_rest,stated,sold_for
          part,2024-03-01,items,mug,-1,false,0,50
          part,2024-03-02,items,mug,-1,false,0,50
          whole,2024-03-01,gross,,-1,true,118,
      - input: ref('int_refunded_sales')
        format: csv
        rows: |
          order_id,product_id,is_rest,quantity,revenue
          whole,mug,false,2,100
    expect:
      format: csv
      rows: |
        order_id,product_id,quantity,revenue
        part,mug,-1,-50
        part,,0,5
        whole,mug,-2,-100
