models:
  - name: int_contact_keys
    description: >
      One row for each identifier or e-mail address in the contact records, with the contact that it belongs to.
      Events and sales that have no contact id find their contact here.
    config:
      contract: {enforced: true}
    columns:
      - name: key
        data_type: varchar
        description: An identifier such as `crm:7`, or a lower-case address in the form `email ann@example.com`.
      - name: contact_id
        data_type: varchar
        description: >
          The contact, before merges. Where records share a key, one that has a contact id wins, then one that has an
          e-mail address, then the lowest id.
