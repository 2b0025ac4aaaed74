models:
  - name: int_purchases
    description: The rows of int_customer_products that have a customer, with their segment.
