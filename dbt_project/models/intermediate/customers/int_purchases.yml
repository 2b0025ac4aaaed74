models:
  - name: int_purchases
    description: One row for each customer and product in the window, with the customer's segment.
