models:
  - name: customer_product_monthly
    description: >
      One row for each customer, product and month with sales in the insights window. Only the lines that count are
      summed.
    config:
      contract: {enforced: true}
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('line_customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('quantity') }}"
      - name: line_count
        data_type: bigint
        description: "{{ doc('line_count') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('revenue_with_margin') }}"

unit_tests:
  - name: months_add_up_returns_and_only_known_margins_with_or_without_a_customer
    model: customer_product_monthly
    given:
      - input: ref('int_window_lines')
        format: csv
        rows: |
          customer_id,ordered_at,order_date,revenue,margin
          a,2024-01-01,2024-01-01,10,4
          a,2024-01-02,2024-01-02,-3,
          ,2024-12-31,2024-12-31,5,
    expect:
      format: csv
      rows: |
        customer_id,pricing_month,revenue,margin,revenue_with_margin,line_count
        a,2024-01-01,7,4,10,2
        ,2024-12-01,5,,,1
