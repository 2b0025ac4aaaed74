models:
  - name: int_product_names
    description: One row for each name that a product's lines carry in a month.
