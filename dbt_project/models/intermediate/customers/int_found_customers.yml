models:
  - name: int_found_customers
    description: One row for each set of identifiers and e-mail address on lines without a customer id.
