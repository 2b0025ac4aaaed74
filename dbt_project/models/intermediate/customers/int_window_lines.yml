models:
  - name: int_window_lines
    description: >
      One row for each sales line that counts and lies in the insights window, with only the columns that
      `customer_product_monthly` needs.
    config:
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('line_customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('ordered_at') }}"
      - name: order_date
        data_type: date
        description: "{{ doc('order_date') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: The line's total in the reporting currency, negative for a return.
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('line_margin') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('line_quantity') }}"

unit_tests:
  - name: the_window_holds_its_counted_lines_with_or_without_a_customer
    model: int_window_lines
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,ordered_at,revenue,is_counted
          a,2023-12-31 23:59:59,100,true
          a,2024-01-01 00:00:00,10,true
          a,2024-01-03 00:00:00,100,false
          ,2024-12-31 23:59:59,5,true
          a,2025-01-01 00:00:00,100,true
      - input: ref('insights_window')
        format: csv
        rows: |
          start_date,end_date
          2024-01-01,2025-01-01
    expect:
      format: csv
      rows: |
        customer_id,revenue
        a,10
        ,5
