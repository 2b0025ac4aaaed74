models:
  - name: dim_customers
    description: >
      One row for each customer who has a sales line in all history, after merges. Any customer attributes of your own
      follow `customer_group`.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: customer_name
        data_type: varchar
        description: "{{ doc('customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('customer_group') }}"
      - name: first_order_at
        data_type: timestamptz
        description: "{{ doc('first_order_at') }}"
      - name: last_order_at
        data_type: timestamptz
        description: "{{ doc('last_order_at') }}"
      - name: lifetime_revenue
        data_type: decimal(38, 4)
        description: "{{ doc('lifetime_revenue') }}"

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
