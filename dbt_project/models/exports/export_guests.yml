models:
  - name: export_guests
    description: >
      The lake export's `guests`: one row for each contact id and each anonymous device that a session or sale refers
      to, and for each contact in `dim_contacts`. One person can be several guests, which `contact_id` brings together.
    config:
      contract: {enforced: true}
      meta:
        settings: [export.client_key, export.personal_fields, export.plain_columns]
    columns:
      - name: meta_ref
        data_type: varchar
        description: "The guest's id: a contact id, or `visitor-` and the visitor id of an anonymous device."
      - name: type
        data_type: varchar
        description: "`CUSTOMER` for a contact, whether or not they have bought, and `VISITOR` for an anonymous device."
      - name: bxt
        data_type: map(varchar, varchar)
        description: >
          A map with those of `name`, `email` and `identifiers` that are known. The setting `export.personal_fields` can
          hash or omit them.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_first_seen_at
        data_type: timestamptz
        description: "{{ doc('guest_first_at') }}"
      - name: core_last_seen_at
        data_type: timestamptz
        description: "{{ doc('guest_last_at') }}"
      - name: meta_client_key
        data_type: varchar
        description: "{{ doc('meta_client_key') }}"
      - name: meta_created_at
        data_type: timestamptz
        description: "{{ doc('guest_first_at') }}"
      - name: meta_modified_at
        data_type: timestamptz
        description: "{{ doc('guest_last_at') }}"
      - name: contact_id
        data_type: varchar
        description: >
          The person's contact id, after contacts are merged. For a device, it is whoever its last session belongs to,
          and null if that is nobody.
      - name: visitor_id
        data_type: varchar
        description: The id of the anonymous browser or device. Null for a `CUSTOMER`.
      - name: customer_group
        data_type: varchar
        description: "{{ doc('customer_group') }}"
