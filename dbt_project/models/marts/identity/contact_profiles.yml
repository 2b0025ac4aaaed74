models:
  - name: contact_profiles
    description: One row for each contact after merges, whether known from a record, a session or a sale.
    config:
      contract: {enforced: true}
    columns:
      - name: contact_id
        data_type: varchar
        description: The surviving contact.
        data_tests: [unique]
      - name: first_seen_at
        data_type: timestamptz
        description: The start of the first session.
      - name: last_seen_at
        data_type: timestamptz
        description: The end of the last session.
      - name: visits
        data_type: bigint
        description: Sessions.
      - name: devices
        data_type: bigint
        description: Distinct visitor ids.
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: first_order_at
        data_type: timestamptz
        description: The time of the first counted line.
      - name: last_order_at
        data_type: timestamptz
        description: The time of the last counted line.
      - name: revenue
        data_type: decimal(38, 4)
        description: Counted revenue of all history.
