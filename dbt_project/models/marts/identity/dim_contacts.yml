models:
  - name: dim_contacts
    description: One row for each contact that has a record, after merges. Sent attributes follow.
    config:
      contract: {enforced: true}
    columns:
      - name: contact_id
        data_type: varchar
        description: The surviving contact.
      - name: name
        data_type: varchar
        description: The name.
      - name: email
        data_type: varchar
        description: The e-mail address.
      - name: identifiers
        data_type: varchar
        description: The ids that other systems know the contact by.
      - name: customer_group
        data_type: varchar
        description: The customer's group.
