models:
  - name: segment_products
    description: >
      The benchmarks: one row for each segment, size band and product that at least five of those customers buy in the
      insights window. Products that are probably not goods have none. Money is in the reporting currency.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.benchmark_quantile, insights.bulk_factor, insights.cross_sell_share, insights.min_peers]
        needs: [order_items, orders]
    columns:
      - name: segment
        data_type: varchar
        description: "{{ doc('segment') }}"
      - name: size_band
        data_type: integer
        description: "{{ doc('size_band') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('product_id') }}"
      - name: buyers
        data_type: bigint
        description: "{{ doc('peer_buyers') }}"
      - name: buyer_share
        data_type: double
        description: "{{ doc('buyer_share') }}"
      - name: unit_price
        data_type: double
        description: The median of the buyers' unit prices.
      - name: median_quantity
        data_type: double
        description: The median of the buyers' quantities.
      - name: median_revenue
        data_type: double
        description: The median of the buyers' revenues.
      - name: benchmark_quantity
        data_type: double
        description: "{{ doc('benchmark_quantity') }}"
      - name: bulk_quantity
        data_type: double
        description: Ten times `median_quantity`. A customer who buys more has no pricing opportunity on the product.
      - name: benchmark_revenue
        data_type: double
        description: "{{ doc('benchmark_revenue') }}"
      - name: cross_sell_value
        data_type: decimal(18, 4)
        description: >
          What a peer who does not buy the product can be expected to spend on it: `benchmark_revenue` times
          `buyer_share`. It is 0 if that share is below the setting `insights.cross_sell_share`.
      - name: popularity_rank
        data_type: integer
        description: >
          1 for the product with the most buyers among these peers. Ties go by `benchmark_revenue`, then by id.
      - name: peer_group
        data_type: integer
        description: "{{ doc('peer_group') }}"

unit_tests:
  - name: a_benchmark_takes_five_buyers_of_goods_and_ignores_one_mistyped_price
    model: segment_products
    given:
      - input: ref('int_purchases')
        format: csv
        rows: |
          peer_group,product_id,revenue,quantity
          1,p,2,1
          1,p,6,2
          1,p,9,3
          1,p,16,4
          1,p,3000,10
          1,rare,1,1
          1,rare,1,1
          1,rare,1,1
          1,rare,1,1
          2,rare,1,1
          1,postage,1,1
          1,postage,1,1
          1,postage,1,1
          1,postage,1,1
          1,postage,1,1
      - input: ref('product_insights')
        format: csv
        rows: |
          product_id,is_probably_not_goods
          p,false
          postage,true
      - input: ref('int_customer_peers')
        format: csv
        rows: |
          peer_group,peers
          1,10
          2,10
    expect:
      format: csv
      rows: |
        product_id,buyers,buyer_share,unit_price,benchmark_quantity,bulk_quantity,benchmark_revenue,cross_sell_value
        p,5,0.5,3,2,30,6,3
