models:
  - name: int_orders_without_lines
    description: One row for each order that was sent without lines.
