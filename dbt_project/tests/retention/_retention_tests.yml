data_tests:
  - name: cohorts_add_up_to_orders
    description: The total revenue in `customer_cohorts` equals that of the rows of `fct_orders` that have a customer.
