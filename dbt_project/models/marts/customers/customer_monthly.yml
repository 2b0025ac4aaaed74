models:
  - name: customer_monthly
    description: >
      One row for each customer and month with sales in the insights window. Only the lines that count are summed.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: is_whole_month
        data_type: boolean
        description: True if the insights window and the loaded history hold all of the month. Trends use only these.
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('quantity') }}"
      - name: line_count
        data_type: bigint
        description: "{{ doc('line_count') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: costed_share
        data_type: double
        description: "{{ doc('costed_share') }}"

unit_tests:
  - name: the_first_and_last_month_hold_only_their_days_in_the_window
    model: customer_monthly
    given:
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          slice_date,revenue
          2023-03-01,1
          2023-03-10,2
          2024-02-01,4
          2024-03-01,8
          2024-03-10,16
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date,as_of_date
          2023-04-01,11,2,2023-03-10,2024-03-10,2024-03-09
    expect:
      format: csv
      rows: |
        pricing_month,is_whole_month,revenue
        2023-03-01,false,2
        2024-02-01,true,4
        2024-03-01,false,8
