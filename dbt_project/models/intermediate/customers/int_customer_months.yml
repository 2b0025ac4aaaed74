models:
  - name: int_customer_months
    description: >
      One row for each customer, month and set of attributes in all history, with the lines that count apart from the others.

unit_tests:
  - name: a_line_without_a_list_price_is_listed_at_its_revenue_and_counted_ones_add_up_apart
    model: int_customer_months
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,order_date,revenue,list_revenue,margin,is_counted
          a,2024-01-01,8,10,3,true
          a,2024-01-31,5,,,true
          a,2024-01-31,100,100,100,false
    expect:
      format: csv
      rows: |
        pricing_month,line_count,revenue,list_revenue,margin,revenue_with_margin
        2024-01-01,2,13,15,3,8
        2024-01-01,1,100,100,100,100
