models:
  - name: int_sales_days
    description: >
      The sales lines of all history, summed for each day, source, currency, reason for not counting and unknown status.
      The lines that count are those with no `left_out_reason`.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_date
        data_type: date
        description: "{{ doc('order_date') }}"
      - name: left_out_reason
        data_type: varchar
        description: "{{ doc('left_out_reason') }}"
      - name: unknown_status
        data_type: varchar
        description: "{{ doc('unknown_status') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('source') }}"
      - name: source_currency
        data_type: varchar
        description: "{{ doc('source_currency') }}"
      - name: line_count
        data_type: bigint
        description: "{{ doc('line_count') }}"
      - name: source_revenue
        data_type: decimal(38, 4)
        description: "{{ doc('source_revenue') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: "{{ doc('quantity') }}"
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: checksum
        data_type: decimal(38, 0)
        description: "{{ doc('checksum') }}"
      - name: _parts
        data_type: integer
        description: The number of rows in `int_order_parts`.
      - name: _sale_parts
        data_type: integer
        description: The number of those that are no return.
      - name: _parts_with_margin
        data_type: integer
        description: The number of those that have a margin.
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
