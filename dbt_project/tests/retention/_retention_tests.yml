data_tests:
  - name: cohorts_add_up_to_orders
    description: The total revenue in `customer_cohorts` equals that of the rows of `fct_orders` that have a customer.
  - name: retention_counts_every_person_once
    description: The cohorts of `visitor_retention` together have as many people as `session_people`.
