models:
  - name: segment_products
    description: >
      One row for each segment of customers and each product that they buy in the insights window. A customer's
      opportunities come from a comparison with these rows. Money is in the reporting currency.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.cross_sell_share]
        needs: [order_items, orders]
    columns:
      - name: segment
        data_type: varchar
        description: "{{ doc('segment') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('product_id') }}"
      - name: buyers
        data_type: bigint
        description: >
          The number of the segment's customers whose quantity and revenue of the product are both above zero.
      - name: buyer_share
        data_type: double
        description: "{{ doc('buyer_share') }}"
      - name: unit_price
        data_type: double
        description: The buyers' total revenue divided by their total quantity.
      - name: median_quantity
        data_type: double
        description: The median of the buyers' quantities.
      - name: median_revenue
        data_type: double
        description: The median of the buyers' revenues.
      - name: cross_sell_value
        data_type: decimal(18, 4)
        description: >
          What a customer of the segment who does not buy the product can be expected to spend on it: `median_revenue`
          times `buyer_share`. It is 0 if that share is below the setting `insights.cross_sell_share`, by default 0.2.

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
