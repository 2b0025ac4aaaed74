models:
  - name: export_orders
    description: "The export's orders: one row for each order, derived from its lines where it was not sent."
    config:
      contract: {enforced: true}
    columns:
      - name: meta_ref
        data_type: varchar
        description: The row's id within the export.
      - name: meta_guest_ref
        data_type: varchar
        description: "`meta_ref` of the guest."
      - name: meta_client_key
        data_type: varchar
        description: "`client_key` from the settings."
      - name: meta_created_at
        data_type: timestamptz
        description: When it happened, or was first seen.
      - name: type
        data_type: varchar
        description: Always `ORDER`.
      - name: bxt
        data_type: map(varchar, varchar)
        description: "`pointOfSale` and `channel`."
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_reference_id
        data_type: varchar
        description: The id that the source knows it by.
      - name: core_ordered_at
        data_type: timestamptz
        description: When it was ordered.
      - name: core_price
        data_type: decimal(18, 4)
        description: "{{ doc('core_price') }}"
      - name: core_currency_code
        data_type: varchar
        description: The currency of the row's amounts.
      - name: core_status
        data_type: varchar
        description: "{{ doc('core_status') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: The counted revenue of its lines, in the currency of the reports.
      - name: line_count
        data_type: bigint
        description: Sales lines.
