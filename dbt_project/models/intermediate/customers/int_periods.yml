models:
  - name: int_periods
    description: >
      One row for each of the six periods of `customer_periods`, with its dates and the same dates a year before. It is
      empty if `insights_window` has no as-of date.
    columns:
      - name: period
        data_type: varchar
        description: "{{ doc('period') }}"
      - name: start_date
        data_type: date
        description: "{{ doc('period_start_date') }}"
      - name: end_date
        data_type: date
        description: The day after the period's last.
      - name: start_year_before
        data_type: date
        description: The first day of the same period a year before.
      - name: end_year_before
        data_type: date
        description: >
          The day after the last of the same period a year before. A whole February is compared with a whole February.
      - name: has_year_before
        data_type: boolean
        description: True if the loaded history covers the same period a year before, give or take its first week.

unit_tests:
  - name: periods_end_with_the_as_of_date_now_and_a_year_before
    model: int_periods
    given:
      - input: ref('insights_window')
        format: csv
        rows: |
          as_of_date,start_date,end_date
          2024-05-09,2023-05-10,2024-05-10
    expect:
      format: csv
      rows: |
        period,start_date,start_year_before,end_year_before
        MTD,2024-05-01,2023-05-01,2023-05-10
        QTD,2024-04-01,2023-04-01,2023-05-10
        YTD,2024-01-01,2023-01-01,2023-05-10
        L3M,2024-02-10,2023-02-10,2023-05-10
        L6M,2023-11-10,2022-11-10,2023-05-10
        L12M,2023-05-10,2022-05-10,2023-05-10

  - name: on_28_february_of_a_leap_year_the_year_before_has_its_28th_unless_the_period_itself_has_it
    model: int_periods
    given:
      - input: ref('insights_window')
        format: csv
        rows: |
          as_of_date,start_date,end_date
          2024-02-28,2023-02-28,2024-02-29
    expect:
      format: csv
      rows: |
        period,end_year_before
        MTD,2023-03-01
        QTD,2023-03-01
        YTD,2023-03-01
        L3M,2023-03-01
        L6M,2023-03-01
        L12M,2023-02-28

  - name: the_year_before_must_be_covered_give_or_take_its_first_week
    model: int_periods
    given:
      - input: ref('insights_window')
        format: csv
        rows: |
          as_of_date,start_date,end_date,history_start_date,comparable_from
          2024-05-09,2023-05-10,2024-05-10,2023-04-08,2023-04-01
    expect:
      format: csv
      rows: |
        period,has_year_before
        MTD,true
        QTD,true
        YTD,false
        L3M,false
        L6M,false
        L12M,false

  - name: a_period_that_lies_wholly_in_that_week_is_not_covered
    model: int_periods
    given:
      - input: ref('insights_window')
        format: csv
        rows: |
          as_of_date,start_date,end_date,history_start_date,comparable_from
          2024-05-03,2023-05-04,2024-05-04,2023-05-04,2023-04-27
    expect:
      format: csv
      rows: |
        period,has_year_before
        MTD,false
        QTD,false
        YTD,false
        L3M,false
        L6M,false
        L12M,false
