models:
  - name: int_found_customers
    description: >
      One row for each pair of identifiers and e-mail address on sales lines that have no customer id, with the contact
      that it belongs to.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: contact_lookup
        data_type: varchar
        description: The identifiers and the lower-case e-mail address, as a JSON pair.
      - name: contact_id
        data_type: varchar
        description: >
          The contact with one of those identifiers, else with that address, before merges. If there is none, an id that
          Footfall makes from them.
