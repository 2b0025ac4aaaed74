models:
  - name: segment_products
    description: "One row for each segment and product that it buys: what a customer is compared with."
    config:
      contract: {enforced: true}
    columns:
      - name: segment
        data_type: varchar
        description: "{{ doc('segment') }}"
      - name: product_id
        data_type: varchar
        description: The product.
      - name: buyers
        data_type: bigint
        description: Customers of the segment with positive quantity and revenue.
      - name: buyer_share
        data_type: double
        description: Buyers as a fraction of the segment's customers.
      - name: unit_price
        data_type: double
        description: Revenue for each unit.
      - name: median_quantity
        data_type: double
        description: The median for each buyer.
      - name: median_revenue
        data_type: double
        description: The median for each buyer.
      - name: cross_sell_value
        data_type: decimal(18, 4)
        description: What it is worth to sell this to a customer of the segment who lacks it; 0 unless it is popular.

unit_tests:
  - name: a_product_is_worth_cross_selling_from_a_fifth_of_its_segment
    model: segment_products
    given:
      - input: ref('int_purchases')
        format: csv
        rows: |
          segment,customer_id,product_id,revenue,quantity,is_bought
          g,a,p,2,1,true
          g,b,p,5,2,true
          g,c,p,13,5,true
          g,d,q,9,1,true
          g,e,p,-5,-1,false
          g,f,p,0,0,false
    expect:
      format: csv
      rows: |
        product_id,buyer_share,unit_price,median_quantity,cross_sell_value
        p,0.5,2.5,2,2.5
        q,0.16666666666666666,9,1,0
