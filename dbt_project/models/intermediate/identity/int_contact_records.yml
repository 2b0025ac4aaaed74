models:
  - name: int_contact_records
    description: One row for each contact id that has a record, before merges.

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
