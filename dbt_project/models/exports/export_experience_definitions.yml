models:
  - name: export_experience_definitions
    description: "The export's experience definitions: one row for each."
    config:
      contract: {enforced: true}
    columns:
      - name: meta_ref
        data_type: varchar
        description: The row's id within the export.
      - name: meta_client_key
        data_type: varchar
        description: "`client_key` from the settings."
      - name: meta_modified_at
        data_type: timestamptz
        description: When it was last seen or updated.
      - name: name
        data_type: varchar
        description: The name.
      - name: type
        data_type: varchar
        description: The type, as sent.
      - name: status
        data_type: varchar
        description: The status, as sent.
      - name: variants
        data_type: varchar
        description: The variants, as sent.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
