models:
  - name: export_order_items
    description: >
      The lake export's `order_items`: one row for each sales line before the export's cut-off, whether it counts or
      not. A web tracker's lines for a sale that your shop reports too, or may, are left out.
    config:
      contract: {enforced: true}
      meta:
        settings: [export.client_key, export.personal_fields, export.plain_columns]
    columns:
      - name: meta_ref
        data_type: varchar
        description: >
          The line's id in the export: a hash of its order id and line id, or of its order id, time and place among that
          order's lines.
      - name: meta_order_ref
        data_type: varchar
        description: The order's `meta_ref` in `export_orders`. Null for a line without an order id.
      - name: meta_guest_ref
        data_type: varchar
        description: "{{ doc('order_guest_ref') }}"
      - name: meta_client_key
        data_type: varchar
        description: "{{ doc('meta_client_key') }}"
      - name: meta_created_at
        data_type: timestamptz
        description: "{{ doc('ordered_at') }}"
      - name: type
        data_type: varchar
        description: Always `PRODUCT`.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_item_id
        data_type: varchar
        description: "{{ doc('line_id') }}"
      - name: core_product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: core_name
        data_type: varchar
        description: "{{ doc('line_product_name') }}"
      - name: core_reference_id
        data_type: varchar
        description: "{{ doc('line_id') }}"
      - name: core_ordered_at
        data_type: timestamptz
        description: "{{ doc('ordered_at') }}"
      - name: core_price
        data_type: decimal(18, 4)
        description: "{{ doc('core_price') }} Null if the line has no amount."
      - name: core_quantity
        data_type: decimal(18, 4)
        description: "{{ doc('line_quantity') }}"
      - name: core_currency_code
        data_type: varchar
        description: "{{ doc('source_currency') }}"
      - name: core_status
        data_type: varchar
        description: "{{ doc('core_status') }}"
      - name: status
        data_type: varchar
        description: "{{ doc('status') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('line_revenue') }}"
      - name: cost
        data_type: decimal(19, 4)
        description: "{{ doc('cost') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('line_margin') }}"
      - name: list_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('line_list_revenue') }}"
      - name: is_counted
        data_type: boolean
        description: "{{ doc('is_counted') }}"
      - name: left_out_reason
        data_type: varchar
        description: "{{ doc('left_out_reason') }}"
