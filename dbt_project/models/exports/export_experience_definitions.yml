models:
  - name: export_experience_definitions
    description: >
      The lake export's `experience_definitions`: one row for each A/B test or personalisation that was ingested.
    config:
      contract: {enforced: true}
      meta:
        settings: [export.client_key, export.personal_fields, export.plain_columns]
    columns:
      - name: meta_ref
        data_type: varchar
        description: "{{ doc('experience_id') }}"
      - name: meta_client_key
        data_type: varchar
        description: "{{ doc('meta_client_key') }}"
      - name: meta_modified_at
        data_type: timestamptz
        description: When the sending system last changed it (UTC). Null if that was not sent.
      - name: name
        data_type: varchar
        description: "{{ doc('experience_name') }}"
      - name: type
        data_type: varchar
        description: "{{ doc('experience_type') }}"
      - name: status
        data_type: varchar
        description: "{{ doc('experience_status') }}"
      - name: variants
        data_type: varchar
        description: "{{ doc('experience_variants') }}"
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
