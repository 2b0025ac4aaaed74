models:
  - name: export_orders
    description: >
      The lake export's `orders`: one row for each order that has a line in `export_order_items`. What was not sent in
      `orders` is derived from the lines.
    config:
      contract: {enforced: true}
      meta:
        settings: [export.client_key, export.personal_fields, export.plain_columns]
    columns:
      - name: meta_ref
        data_type: varchar
        description: "{{ doc('order_id') }}"
      - name: meta_guest_ref
        data_type: varchar
        description: "{{ doc('order_guest_ref') }}"
      - name: meta_client_key
        data_type: varchar
        description: "{{ doc('meta_client_key') }}"
      - name: meta_created_at
        data_type: timestamptz
        description: "{{ doc('order_at') }}"
      - name: type
        data_type: varchar
        description: Always `ORDER`.
      - name: bxt
        data_type: map(varchar, varchar)
        description: A map with those of the order's `pointOfSale` and `channel` that were sent.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_reference_id
        data_type: varchar
        description: The order's id, the same as `meta_ref`.
      - name: core_ordered_at
        data_type: timestamptz
        description: "{{ doc('order_at') }}"
      - name: core_price
        data_type: decimal(18, 4)
        description: >
          {{ doc('core_price') }} It is the price that was sent for the order, else the sum of its lines, whether they
          count or not. Null if those have no amounts, or differ in currency.
      - name: core_currency_code
        data_type: varchar
        description: >
          The code of the currency of `core_price`: the order's, else that of its lines. Null if none is known, or the
          lines differ.
      - name: core_status
        data_type: varchar
        description: "{{ doc('core_status') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: The revenue of the order's lines that count, in the reporting currency. 0 if none counts.
      - name: line_count
        data_type: bigint
        description: The number of the order's rows in `export_order_items`.
