models:
  - name: export_guests
    description: >
      The export's guests: one row for each contact id and each anonymous device that a session or sale refers to, and
      each contact record.
    config:
      contract: {enforced: true}
    columns:
      - name: meta_ref
        data_type: varchar
        description: The row's id within the export.
      - name: type
        data_type: varchar
        description: "`CUSTOMER` or `VISITOR`."
      - name: bxt
        data_type: map(varchar, varchar)
        description: "`name`, `email` and `identifiers`."
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_first_seen_at
        data_type: timestamptz
        description: The first session or sale.
      - name: core_last_seen_at
        data_type: timestamptz
        description: The last session or sale.
      - name: meta_client_key
        data_type: varchar
        description: "`client_key` from the settings."
      - name: meta_created_at
        data_type: timestamptz
        description: When it happened, or was first seen.
      - name: meta_modified_at
        data_type: timestamptz
        description: When it was last seen or updated.
      - name: contact_id
        data_type: varchar
        description: The surviving contact that this guest is, or whose device it is.
      - name: visitor_id
        data_type: varchar
        description: The device or browser.
      - name: customer_group
        data_type: varchar
        description: The customer's group.
