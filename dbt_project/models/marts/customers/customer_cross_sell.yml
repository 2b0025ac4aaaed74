models:
  - name: customer_cross_sell
    description: >
      One row for each customer and each product that is popular in their segment and that they did not buy in the
      insights window. It is computed as it is read, so filter it by `customer_id`.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.segment]
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('product_id') }}"
      - name: buyer_share
        data_type: double
        description: "{{ doc('buyer_share') }}"
      - name: cross_sell_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('cross_sell_opportunity') }}"

unit_tests:
  - name: a_customer_is_offered_the_popular_products_that_they_lack_or_sent_back
    model: customer_cross_sell
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          customer_id,product_id,revenue,quantity
          a,has,5,1
          a,returned,0,0
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          a
      - input: ref('customer_insights')
        format: csv
        rows: |
          customer_id,segment
          a,g
      - input: ref('segment_products')
        format: csv
        rows: |
          segment,product_id,cross_sell_value
          g,has,1
          g,returned,2
          g,lacks,3
          g,rare,0
          other,lacks,9
    expect:
      format: csv
      rows: |
        product_id,cross_sell_opportunity
        returned,2
        lacks,3
