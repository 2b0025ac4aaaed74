models:
  - name: dim_contacts
    description: >
      One row for each contact that has a record in `contacts`, after merges. What a contact's own record lacks comes
      from those that were merged into it. Any columns of your own follow.
    config:
      contract: {enforced: true}
      meta:
        needs: [contacts]
    columns:
      - name: contact_id
        data_type: varchar
        description: "{{ doc('merged_contact_id') }}"
      - name: name
        data_type: varchar
        description: "{{ doc('contact_name') }}"
      - name: email
        data_type: varchar
        description: "{{ doc('contact_email') }}"
      - name: identifiers
        data_type: varchar
        description: "{{ doc('contact_identifiers') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('contact_group') }}"
