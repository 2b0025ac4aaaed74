models:
  - name: int_contact_records
    description: >
      One row for each contact that has a record in `contacts`, before merges. Where several records are about one
      contact, each column comes from the latest that has a value. Any columns of your own follow.
    columns:
      - name: contact_id
        data_type: varchar
        description: >
          The id that was sent. A record without one gets the id of the contact with its identifiers or e-mail address,
          else one that Footfall makes from them.
      - name: merged_into
        data_type: varchar
        description: "{{ doc('merged_into') }}"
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

unit_tests:
  - name: a_record_without_an_id_finds_its_contact_by_identifiers_then_by_email
    model: int_contact_records
    given:
      - input: source('collection', 'contacts')
        format: csv
        rows: |
          _row_id,name,identifiers,email
          1,first,crm:7,a@example.com
          2,second,crm:8,A@Example.com
      - input: ref('int_contact_keys')
        format: csv
        rows: |
          key,contact_id
          crm:7,by-identifier
          email a@example.com,by-email
    expect:
      format: csv
      rows: |
        contact_id,name
        by-identifier,first
        by-email,second
