sources:
  - name: collection
    description: "{{ doc('collection') }}"
    tables:
      - name: contacts
        description: >
          One row for each record of a person or company, in its latest version. Several records can be about one
          contact. `dim_contacts` has them merged.
        columns:
          - name: contact_id
            data_type: varchar
            description: The contact's id. Null for a record that has only identifiers or an e-mail address.
          - name: merged_into
            data_type: varchar
            description: "{{ doc('merged_into') }}"
          - name: name
            data_type: varchar
            description: The person's or company's name. Null if none was sent.
          - name: email
            data_type: varchar
            description: "{{ doc('sent_email') }}"
          - name: identifiers
            data_type: varchar
            description: "{{ doc('sent_identifiers') }}"
          - name: customer_group
            data_type: varchar
            description: The group that the contact belongs to as a customer, such as wholesale. Null if none was sent.
          - name: updated_at
            data_type: timestamptz
            description: "{{ doc('updated_at') }}"
          - name: _row_id
            data_type: bigint
            description: "{{ doc('row_id') }}"
          - name: _place
            data_type: bigint
            description: "{{ doc('row_place') }}"
          - name: _erased_as
            data_type: varchar
            description: "{{ doc('row_erased_as') }}"
          - name: _source
            data_type: varchar
            description: "{{ doc('row_source') }}"
          - name: _sent
            data_type: varchar
            description: "{{ doc('row_sent_columns') }}"
