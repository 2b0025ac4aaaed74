models:
  - name: int_purchases
    description: >
      One row for each customer with enough peers and each product that they bought in the insights window, which takes
      a positive quantity and revenue after returns.
    config:
      meta:
        settings: [insights.min_peers]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('product_id') }}"
      - name: peer_group
        data_type: integer
        description: "{{ doc('peer_group') }}"
      - name: revenue
        data_type: double
        description: "{{ doc('revenue') }}"
      - name: quantity
        data_type: double
        description: "{{ doc('quantity') }}"

unit_tests:
  - name: what_was_sent_back_or_free_is_not_bought
    model: int_purchases
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          customer_id,product_id,revenue,quantity
          a,kept,5,1
          a,kept,6,1
          a,returned,5,1
          a,returned,-5,-1
          a,free,0,1
          a,,9,1
      - input: ref('int_customer_peers')
        format: csv
        rows: |
          customer_id,size_band,peers
          a,2,5
    expect:
      format: csv
      rows: |
        product_id,revenue,quantity
        kept,11,2
