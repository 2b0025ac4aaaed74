models:
  - name: int_contact_keys
    description: >
      One row for each identifier or e-mail address in the contact records, with the contact that it belongs to.
      Events and sales that have no contact id find their contact here.
    config:
      contract: {enforced: true}
      meta:
        needs: [contacts]
    columns:
      - name: key
        data_type: varchar
        description: An identifier as `provider:id`, or the word `email`, a space and an e-mail address in lower case.
      - name: contact_id
        data_type: varchar
        description: >
          The contact, before merges. Where records share a key, one that has a contact id wins, then one that has an
          e-mail address, then the lowest id.
