models:
  - name: customer_opportunities
    description: >
      One row for each customer, product and kind of opportunity, with the evidence for it. A customer's rows add up to
      their opportunities in `customer_insights`. Money is in the reporting currency.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.opportunity_cap]
        needs: [order_items, orders]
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
      - name: opportunity
        data_type: decimal(18, 4)
        description: >
          The extra revenue in a year. Where a customer's opportunities would exceed their revenue, all are scaled down
          alike.
      - name: uncapped_opportunity
        data_type: decimal(18, 4)
        description: The same before that cap.
      - name: own_value
        data_type: double
        description: "{{ doc('opportunity_own_value') }}"
      - name: benchmark
        data_type: double
        description: "{{ doc('opportunity_benchmark') }}"
      - name: peers
        data_type: bigint
        description: "{{ doc('peer_buyers') }}"
      - name: buyer_share
        data_type: double
        description: "{{ doc('buyer_share') }}"

unit_tests:
  - name: opportunities_shrink_alike_until_they_add_up_to_the_customers_revenue
    model: customer_opportunities
    given:
      - input: ref('int_opportunities')
        format: csv
        rows: |
          customer_id,product_id,kind,amount
          small,p,pricing,50
          small,q,pricing,50
          small,p,upsell,50
          large,p,pricing,50
      - input: ref('int_customer_peers')
        format: csv
        rows: |
          customer_id,revenue
          small,100
          large,51
    expect:
      format: csv
      rows: |
        customer_id,product_id,kind,opportunity,uncapped_opportunity
        small,p,pricing,33.3333,50
        small,q,pricing,33.3334,50
        small,p,upsell,33.3333,50
        large,p,pricing,50,50
