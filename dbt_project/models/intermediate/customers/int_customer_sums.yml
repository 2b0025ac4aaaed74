models:
  - name: int_customer_sums
    description: >
      One row for each customer with sales in the insights window, with the sums that their trends are computed from.
      Money is in the reporting currency, and the sums of margin are null if no cost is known.
    config:
      meta:
        settings: [insights.min_costed_share]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: months_with_sales
        data_type: integer
        description: >
          One bit for each calendar month of the insights window, set if the month has a line. Bit 13 is the first
          whole month.
      - name: revenue_l12m_squares
        data_type: decimal(38, 8)
        description: The sum of the squares of the whole months' revenues, which tells how much they scatter.
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: revenue_l12m_sum
        data_type: decimal(38, 4)
        description: "{{ doc('l12m_sum') }}"
      - name: revenue_l12m_moment
        data_type: decimal(38, 4)
        description: "{{ doc('l12m_moment') }}"
      - name: revenue_ytd_sum
        data_type: decimal(38, 4)
        description: "{{ doc('ytd_sum') }}"
      - name: revenue_ytd_moment
        data_type: decimal(38, 4)
        description: "{{ doc('ytd_moment') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: margin_l12m_sum
        data_type: decimal(38, 4)
        description: "{{ doc('l12m_sum') }}"
      - name: margin_l12m_moment
        data_type: decimal(38, 4)
        description: "{{ doc('l12m_moment') }}"
      - name: margin_ytd_sum
        data_type: decimal(38, 4)
        description: "{{ doc('ytd_sum') }}"
      - name: margin_ytd_moment
        data_type: decimal(38, 4)
        description: "{{ doc('ytd_moment') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: "{{ doc('quantity') }}"
      - name: quantity_l12m_sum
        data_type: decimal(38, 4)
        description: "{{ doc('l12m_sum') }}"
      - name: quantity_l12m_moment
        data_type: decimal(38, 4)
        description: "{{ doc('l12m_moment') }}"
      - name: quantity_ytd_sum
        data_type: decimal(38, 4)
        description: "{{ doc('ytd_sum') }}"
      - name: quantity_ytd_moment
        data_type: decimal(38, 4)
        description: "{{ doc('ytd_moment') }}"
      - name: lacks_cost_l12m
        data_type: boolean
        description: "{{ doc('lacks_cost') }}"
      - name: costed_l12m_months
        data_type: integer
        description: "{{ doc('costed_months') }}"
      - name: costed_l12m_offsets
        data_type: integer
        description: "{{ doc('costed_offsets') }}"
      - name: costed_l12m_squares
        data_type: integer
        description: "{{ doc('costed_squares') }}"
      - name: lacks_cost_ytd
        data_type: boolean
        description: "{{ doc('lacks_cost') }}"
      - name: costed_ytd_months
        data_type: integer
        description: "{{ doc('costed_months') }}"
      - name: costed_ytd_offsets
        data_type: integer
        description: "{{ doc('costed_offsets') }}"
      - name: costed_ytd_squares
        data_type: integer
        description: "{{ doc('costed_squares') }}"

unit_tests:
  - name: only_whole_months_enter_a_trend
    description: Of eleven whole months, the first is 10 half months before the middle and the last 10 after it.
    model: int_customer_sums
    given:
      - input: ref('customer_monthly')
        format: csv
        rows: |
          pricing_month,revenue
          2023-03-01,1
          2023-04-01,10
          2024-02-01,100
          2024-03-01,1000
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date,as_of_date
          2023-04-01,11,2,2023-03-10,2024-03-10,2024-03-09
    expect:
      format: csv
      rows: |
        revenue,revenue_l12m_sum,revenue_l12m_moment,revenue_l12m_squares,revenue_ytd_sum,revenue_ytd_moment
        1111,110,900,10100,100,100

  - name: a_month_is_costed_from_half_of_its_revenue_and_the_rest_takes_that_rate
    model: int_customer_sums
    given:
      - input: ref('customer_monthly')
        format: csv
        rows: |
          customer_id,pricing_month,revenue,margin,revenue_with_margin
          half,2024-01-01,100,20,50
          less,2024-01-01,100,20,49
          less,2024-12-01,100,30,100
          free sample,2024-01-01,0,,
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
    expect:
      format: csv
      rows: |
        customer_id,margin,margin_l12m_sum,lacks_cost_l12m,costed_l12m_months,costed_l12m_offsets
        half,20,40,false,1,-11
        less,50,30,true,1,11
        free sample,,,false,0,0
