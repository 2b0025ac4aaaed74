models:
  - name: int_product_names
    description: >
      One row for each product, month and name that the product has in `fct_order_items`, with or without a price.
    config:
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: product_name
        data_type: varchar
        description: "The product's name: the one in `products`, else the one sent with the lines."
      - name: is_priced
        data_type: boolean
        description: True for lines whose revenue is not zero. Null for those that have none.
      - name: latest_at
        data_type: timestamptz
        description: The time of the last of these lines (UTC).
