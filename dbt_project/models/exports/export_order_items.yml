models:
  - name: export_order_items
    description: >
      The export's order items: one row for each line before the cut-off, counted or not, apart from a tracker's lines
      that the shop's stand in place of.
    config:
      contract: {enforced: true}
    columns:
      - name: meta_ref
        data_type: varchar
        description: The row's id within the export.
      - name: meta_order_ref
        data_type: varchar
        description: "`meta_ref` of the order."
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
        description: Always `PRODUCT`.
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_item_id
        data_type: varchar
        description: The line id.
      - name: core_product_id
        data_type: varchar
        description: The product.
      - name: core_name
        data_type: varchar
        description: The product's name.
      - name: core_reference_id
        data_type: varchar
        description: The id that the source knows it by.
      - name: core_ordered_at
        data_type: timestamptz
        description: When it was ordered.
      - name: core_price
        data_type: decimal(18, 4)
        description: "{{ doc('core_price') }}"
      - name: core_quantity
        data_type: decimal(18, 4)
        description: Units.
      - name: core_currency_code
        data_type: varchar
        description: The currency of the row's amounts.
      - name: core_status
        data_type: varchar
        description: "{{ doc('core_status') }}"
      - name: status
        data_type: varchar
        description: "{{ doc('status') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: cost
        data_type: decimal(19, 4)
        description: "{{ doc('cost') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('margin') }}"
      - name: list_revenue
        data_type: decimal(18, 4)
        description: List price times quantity.
      - name: is_counted
        data_type: boolean
        description: The line counts in the insights.
      - name: left_out_reason
        data_type: varchar
        description: "{{ doc('left_out_reason') }}"
