models:
  - name: int_customer_months
    description: >
      The sales lines of all history, summed for each customer, month, set of customer attributes on the lines, and
      reason for not counting. Filter on `_is_counted` before you add up. Each customer attribute and discount column of
      your own has a column too.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('line_customer_id') }}"
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: customer_name
        data_type: varchar
        description: "{{ doc('line_customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('line_customer_group') }}"
      - name: _is_counted
        data_type: boolean
        description: True if these lines count as sales or returns in the reports.
      - name: _first_sale_at
        data_type: timestamptz
        description: "{{ doc('first_sale_at') }}"
      - name: _last_sale_at
        data_type: timestamptz
        description: "{{ doc('last_sale_at') }}"
      - name: _latest_at
        data_type: timestamptz
        description: "{{ doc('latest_at') }}"
      - name: line_count
        data_type: bigint
        description: "{{ doc('line_count') }}"
      - name: _lines_with_margin
        data_type: bigint
        description: "{{ doc('lines_with_margin') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('quantity') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: list_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('list_revenue') }}"
