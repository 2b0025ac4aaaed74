models:
  - name: insights_window
    description: "One row: the year that the insights cover."
    config:
      contract: {enforced: true}
    columns:
      - name: as_of_date
        data_type: date
        description: The window's last day.
      - name: start_date
        data_type: date
        description: The window's first day.
      - name: end_date
        data_type: date
        description: The day after the window.
      - name: is_pinned
        data_type: boolean
        description: "`--as-of` has set the date."
      - name: first_whole_month
        data_type: date
        description: The first month that lies wholly inside the window.
      - name: l12m_months
        data_type: integer
        description: "Whole months in the window: 11 or 12."
      - name: ytd_months
        data_type: integer
        description: Those of them in the as-of year.
      - name: currency
        data_type: varchar
        description: The currency of the reports, if any is known.
      - name: next_sale_date
        data_type: date
        description: The first sale that is dated in the future, if any.

unit_tests:
  - name: the_window_ends_with_the_newest_sale_that_counts_and_is_not_in_the_future
    model: insights_window
    overrides:
      vars:
        today: "2024-06-01"
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,left_out_reason
          2024-03-09,
          2024-04-01,cancelled
          2099-01-01,
    expect:
      format: csv
      rows: |
        as_of_date,start_date,end_date,first_whole_month,l12m_months,ytd_months
        2024-03-09,2023-03-10,2024-03-10,2023-04-01,11,2

  - name: a_pinned_date_holds_and_the_end_of_a_month_gives_twelve_whole_ones
    model: insights_window
    overrides:
      vars:
        pinned_as_of: "2024-02-29"
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,left_out_reason
          2024-03-09,
    expect:
      format: csv
      rows: |
        as_of_date,start_date,end_date,first_whole_month,l12m_months,ytd_months
        2024-02-29,2023-03-01,2024-03-01,2023-03-01,12,2
