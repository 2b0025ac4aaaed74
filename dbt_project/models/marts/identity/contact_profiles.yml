models:
  - name: contact_profiles
    description: >
      One row for each contact that is known from a record, a session or a sale, after merges, with their totals over
      all history. The anonymous sessions on their devices count too, also where only an order ties a device to them.
    config:
      contract: {enforced: true}
    columns:
      - name: contact_id
        data_type: varchar
        description: "{{ doc('merged_contact_id') }}"
        data_tests: [unique]
      - name: first_seen_at
        data_type: timestamptz
        description: The start of the contact's first session (UTC). Null if they have none.
      - name: last_seen_at
        data_type: timestamptz
        description: The end of the contact's last session (UTC). Null if they have none.
      - name: visits
        data_type: bigint
        description: The number of the contact's sessions.
      - name: devices
        data_type: bigint
        description: The number of different visitor ids in those sessions.
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: first_order_at
        data_type: timestamptz
        description: "{{ doc('first_order_at') }}"
      - name: last_order_at
        data_type: timestamptz
        description: "{{ doc('last_order_at') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('lifetime_revenue') }}"
