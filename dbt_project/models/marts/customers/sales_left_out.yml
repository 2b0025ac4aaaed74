models:
  - name: sales_left_out
    description: >
      One row for each reason, month, source and currency of lines that do not count, so that a source can be
      reconciled.
    config:
      contract: {enforced: true}
    columns:
      - name: reason
        data_type: varchar
        description: A `left_out_reason` of fct_order_items.
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: source
        data_type: varchar
        description: The source that delivered it.
      - name: currency
        data_type: varchar
        description: The currency that the lines were sold in.
      - name: line_count
        data_type: bigint
        description: Sales lines.
      - name: source_revenue
        data_type: decimal(38, 4)
        description: "{{ doc('source_revenue') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
