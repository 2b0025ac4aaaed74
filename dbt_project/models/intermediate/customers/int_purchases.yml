models:
  - name: int_purchases
    description: >
      One row for each customer and product with lines in the insights window, with their totals and the customer's
      segment.
    config:
      meta:
        settings: [insights.segment]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('quantity') }}"
      - name: segment
        data_type: varchar
        description: "{{ doc('segment') }}"
      - name: is_bought
        data_type: boolean
        description: >
          True if the row has a product, and its quantity and revenue are both above zero. Only such rows are compared
          within a segment.
