models:
  - name: dim_customers
    description: >
      One row for each customer of all history, with one value for each attribute. Sent attributes follow the group.
    config:
      contract: {enforced: true}
    columns:
      - name: customer_id
        data_type: varchar
        description: The customer's contact id, after merges.
      - name: customer_name
        data_type: varchar
        description: The customer's name.
      - name: customer_group
        data_type: varchar
        description: The customer's group.
      - name: first_order_at
        data_type: timestamptz
        description: The time of the first counted line.
      - name: last_order_at
        data_type: timestamptz
        description: The time of the last counted line.
      - name: lifetime_revenue
        data_type: decimal(38, 4)
        description: Counted revenue of all history.

unit_tests:
  - name: an_attribute_is_the_contacts_else_that_of_the_latest_line_that_has_one
    model: dim_customers
    given:
      - input: ref('int_customer_months')
        format: csv
        rows: |
          customer_id,customer_group,_latest_at
          a,line,2024-01-01
          b,older,2024-01-01
          b,newer,2024-01-02
          b,,2024-01-03
          ,nobody,2024-01-01
      - input: ref('dim_contacts')
        format: csv
        rows: |
          contact_id,customer_group
          a,record
    expect:
      format: csv
      rows: |
        customer_id,customer_group
        a,record
        b,newer
