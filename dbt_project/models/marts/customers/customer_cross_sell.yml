models:
  - name: customer_cross_sell
    description: >
      One row for each customer and each of the five products that are most common among their peers and that they did
      not buy in the insights window. These are the `cross_sell` rows of `customer_opportunities`.
    config:
      contract: {enforced: true}
      meta:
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
      - name: benchmark_revenue
        data_type: double
        description: "{{ doc('benchmark_revenue') }}"
      - name: peers
        data_type: bigint
        description: "{{ doc('peer_buyers') }}"
