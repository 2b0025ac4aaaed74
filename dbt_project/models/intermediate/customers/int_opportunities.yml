models:
  - name: int_opportunities
    description: One row for each customer, product and kind of opportunity, before the cap.
    config:
      meta:
        settings: [insights.cross_sell_products]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('product_id') }}"
      - name: kind
        data_type: varchar
        description: "{{ doc('opportunity_kind') }}"
      - name: amount
        data_type: decimal(18, 4)
        description: The extra revenue in a year, in the reporting currency.
      - name: own_value
        data_type: double
        description: "{{ doc('opportunity_own_value') }}"
      - name: benchmark
        data_type: double
        description: "{{ doc('opportunity_benchmark') }}"
      - name: buyers
        data_type: bigint
        description: "{{ doc('peer_buyers') }}"
      - name: buyer_share
        data_type: double
        description: "{{ doc('buyer_share') }}"

unit_tests:
  - name: pricing_is_the_shortfall_from_the_median_and_upsell_from_the_lower_quartile
    model: int_opportunities
    given:
      - input: ref('int_purchases')
        format: csv
        rows: |
          customer_id,peer_group,product_id,revenue,quantity
          cheap,1,p,8,2
          dear,1,p,40,4
          large,1,p,100,20
          wholesaler,1,p,41,41
          no peers,2,p,1,1
      - input: ref('segment_products')
        format: csv
        rows: |
          peer_group,product_id,unit_price,benchmark_quantity,bulk_quantity,popularity_rank
          1,p,5,8,40,1
      - {input: "ref('int_customer_peers')", rows: []}
    expect:
      format: csv
      rows: |
        customer_id,kind,amount,own_value,benchmark
        cheap,pricing,2,4,5
        cheap,upsell,24,2,8
        dear,upsell,20,4,8

  - name: cross_sell_is_the_most_common_products_that_the_customer_lacks
    model: int_opportunities
    overrides:
      vars:
        settings.insights.cross_sell_products: 2
    given:
      - input: ref('int_purchases')
        format: csv
        rows: |
          customer_id,peer_group,product_id
          a,1,first
          a,1,third
      - input: ref('segment_products')
        format: csv
        rows: |
          peer_group,product_id,popularity_rank,cross_sell_value
          1,first,1,1
          1,second,2,2
          1,third,3,3
          1,fourth,4,4
          1,fifth,5,50
      - input: ref('int_customer_peers')
        format: csv
        rows: |
          customer_id,peer_group
          a,1
          b,1
          alone,2
    expect:
      format: csv
      rows: |
        customer_id,product_id,amount
        a,second,2
        a,fourth,4
        b,first,1
        b,second,2
