models:
  - name: int_customer_slices
    description: >
      One row for each customer and slice of time in all history, with the sums of the lines that count. A slice is a
      month, or a part of one where a period in `int_periods` begins or ends inside it. So every period is a sum of
      whole slices. Each discount column of your own has a column too.
    config:
      meta:
        settings: [timezone]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: slice_date
        data_type: date
        description: The slice's first day, in the reporting time zone.
      - name: line_count
        data_type: bigint
        description: "{{ doc('line_count') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('quantity') }}"
      - name: list_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('list_revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('margin') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('revenue_with_margin') }}"

unit_tests:
  - name: a_month_in_which_a_period_ends_is_cut_on_that_day
    model: int_customer_slices
    given:
      - input: ref('int_periods')
        format: csv
        rows: |
          period,start_date,end_date,start_year_before,end_year_before
          MTD,2024-05-01,2024-05-10,2023-05-01,2023-05-10
      - input: ref('int_order_parts')
        format: csv
        rows: |
          customer_id,order_date,line_count,_lines_with_margin,revenue,margin
          a,2024-04-30,1,0,1,
          a,2024-05-09,1,1,10,4
          a,2024-05-10,1,0,100,
          b,2024-05-01,1,1,7,0
          c,2024-05-31,1,1,9,0
      - input: ref('int_customer_months')
        format: csv
        rows: |
          customer_id,pricing_month,_is_counted,line_count,_lines_with_margin,revenue,margin
          a,2024-04-01,true,1,0,1,
          a,2024-04-01,false,1,0,5,
          a,2024-05-01,true,2,1,110,4
          b,2024-05-01,true,1,1,7,0
          c,2024-05-01,true,1,1,9,0
    expect:
      format: csv
      rows: |
        customer_id,slice_date,revenue,margin
        a,2024-04-01,1,
        a,2024-05-01,10,4
        a,2024-05-10,100,
        b,2024-05-01,7,0
        c,2024-05-10,9,0
