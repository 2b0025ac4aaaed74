models:
  - name: int_customer_months
    description: >
      The sales lines of all history, summed for each customer, month, set of customer attributes on the lines, and
      reason for not counting. Filter on `_is_counted` before you add up. Each customer attribute and discount column of
      your own has a column too.
    config:
      meta:
        settings: [timezone]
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
      - name: _parts
        data_type: integer
        description: The number of rows in `int_order_parts`.
      - name: _sale_parts
        data_type: integer
        description: The number of those that are no return.
      - name: _parts_with_margin
        data_type: integer
        description: The number of those that have a margin.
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

unit_tests:
  - name: a_return_is_neither_the_first_nor_the_last_sale
    model: int_customer_months
    given:
      - input: ref('int_order_parts')
        format: csv
        rows: |
          customer_id,order_date,ordered_at,_has_sale,_is_return,margin
          a,2024-01-01,2024-01-01 08:00:00Z,false,true,
          a,2024-01-01,2024-01-01 09:00:00Z,true,false,2
          a,2024-01-01,2024-01-01 10:00:00Z,false,true,-1
    expect:
      format: csv
      rows: |
        _first_sale_at,_last_sale_at,_latest_at,_parts,_sale_parts,_parts_with_margin
        2024-01-01 09:00:00Z,2024-01-01 09:00:00Z,2024-01-01 10:00:00Z,3,1,2
