models:
  - name: sales_left_out
    description: >
      The sales lines that do not count, summed for each reason, month, source and currency. They explain why the
      reports differ from a source's own totals.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: reason
        data_type: varchar
        description: Why the lines do not count. The values are those of `fct_order_items.left_out_reason`.
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('source') }}"
      - name: currency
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
        description: The lines' revenue in the reporting currency. Null if they have no amount, or no exchange rate.

unit_tests:
  - name: lines_that_do_not_count_add_up_by_reason_and_month
    model: sales_left_out
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,pricing_month,left_out_reason,line_count,source_revenue,revenue
          2024-01-01,2024-01-01,cancelled,2,10,9
          2024-01-02,2024-01-01,cancelled,1,5,4
          2024-01-02,2024-01-01,no_rate,1,7,
          2024-01-02,2024-01-01,,9,100,100
    expect:
      format: csv
      rows: |
        reason,pricing_month,line_count,source_revenue,revenue
        cancelled,2024-01-01,3,15,13
        no_rate,2024-01-01,1,7,
