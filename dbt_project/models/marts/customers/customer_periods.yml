models:
  - name: customer_periods
    description: >
      One row for each period and each customer who has bought up to the as-of date, lapsed ones included.
    config:
      contract: {enforced: true}
    columns:
      - name: customer_id
        data_type: varchar
        description: The customer's contact id, after merges.
      - name: period
        data_type: varchar
        description: "`MTD`, `QTD`, `YTD`, `L3M`, `L6M` or `L12M`. Each ends with the as-of date."
      - name: start_date
        data_type: date
        description: The period's first day.
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: Units, after returns.
      - name: revenue_year_before
        data_type: decimal(38, 4)
        description: Revenue on the same dates a year before.
      - name: margin_year_before
        data_type: decimal(38, 4)
        description: Margin on the same dates a year before.
      - name: quantity_year_before
        data_type: decimal(38, 4)
        description: Units on the same dates a year before.
      - name: is_active
        data_type: boolean
        description: The customer has a counted line in the period.

unit_tests:
  - name: a_lapsed_customer_appears_and_one_who_comes_later_does_not
    model: customer_periods
    given:
      - input: ref('int_periods')
        format: csv
        rows: |
          period,start_date,end_date,start_year_before,end_year_before
          MTD,2024-05-01,2024-05-10,2023-05-01,2023-05-10
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          customer_id,slice_date,revenue,margin
          steady,2024-05-01,10,
          steady,2023-05-01,7,
          steady,2023-05-10,100,
          lapsed,2023-05-01,5,2
          long gone,2019-01-01,1,
          later,2024-05-10,1,
    expect:
      format: csv
      rows: |
        customer_id,revenue,margin,revenue_year_before,margin_year_before,is_active
        steady,10,,7,,true
        lapsed,0,0,5,2,false
        long gone,0,,0,,false
