models:
  - name: insights_window
    description: >
      One row, with the dates of the insights window: the full year that the customer and product insights cover. Dates
      are in the reporting time zone, and are null if no sale counts and no date is set.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.history_gap_days, insights.history_grace_days, insights.stray_sales_share]
        needs: [order_items, orders]
    columns:
      - name: as_of_date
        data_type: date
        description: >
          The window's last day: the one set with `footfall insights --as-of`, else that of the newest sale that counts,
          up to today.
      - name: start_date
        data_type: date
        description: The window's first day, a year before `end_date`.
      - name: end_date
        data_type: date
        description: The day after the window's last.
      - name: is_pinned
        data_type: boolean
        description: True if `footfall insights --as-of` has set the date.
      - name: first_whole_month
        data_type: date
        description: The first day of the first month that lies wholly inside both the window and the loaded history.
      - name: l12m_months
        data_type: integer
        description: "The number of such whole months: 11 or 12, or fewer with under a year of history."
      - name: ytd_months
        data_type: integer
        description: The number of those months that are in the calendar year of `as_of_date`.
      - name: currency
        data_type: varchar
        description: >
          The code of the reporting currency: the setting `currency`, else the only one in the sales. Null if none is
          known.
      - name: next_sale_date
        data_type: date
        description: >
          The day of the first sale that counts and is dated after today. The window is worked out again on that day.
          Null if there is none.
      - name: history_start_date
        data_type: date
        description: >
          The first day of the loaded history: that of the first sale that counts, apart from a few stray ones long
          before all others.
      - name: comparable_from
        data_type: date
        description: >
          A week before `history_start_date`. An earlier period is compared with only if it starts on this day or later.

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
          2023-01-01,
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
          2023-01-01,
          2024-03-09,
    expect:
      format: csv
      rows: |
        as_of_date,start_date,end_date,first_whole_month,l12m_months,ytd_months
        2024-02-29,2023-03-01,2024-03-01,2023-03-01,12,2

  - name: a_stray_line_long_before_the_others_does_not_start_the_history
    model: insights_window
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,left_out_reason,line_count
          2004-01-01,,1
          2023-12-01,cancelled,500
          2024-01-08,,1
          2024-01-09,,1000
          2024-06-01,,2000
    expect:
      format: csv
      rows: |
        history_start_date,comparable_from
        2024-01-08,2024-01-01

  - name: whole_months_start_after_a_month_that_the_history_covers_in_part
    model: insights_window
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date
          2024-03-15
          2024-04-01
          2024-05-02
          2024-06-30
          2024-06-01
    expect:
      format: csv
      rows: |
        first_whole_month,l12m_months,ytd_months
        2024-04-01,3,3

  - name: the_first_month_is_whole_if_the_others_start_as_late
    model: insights_window
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date
          2023-11-15
          2023-12-15
          2024-01-15
          2024-02-15
    expect:
      format: csv
      rows: |
        first_whole_month,l12m_months,ytd_months
        2023-11-01,3,1
