models:
  - name: int_customer_statuses
    description: One row for each customer who has bought up to the end of the insights window, with their status.
    config:
      meta:
        settings:
          - insights.at_risk_chance
          - insights.longest_pause_days
          - insights.new_customer_days
          - insights.shrinking_share
          - insights.shrinking_standard_errors
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: silent_days
        data_type: integer
        description: "{{ doc('silent_days_of_customer') }}"
      - name: usual_gap_days
        data_type: double
        description: "{{ doc('usual_gap_days') }}"
      - name: status
        data_type: varchar
        description: "{{ doc('customer_status') }}"
      - name: share_at_risk
        data_type: double
        description: >
          The fraction of a year's revenue that is at risk. For a customer who is `Shrinking`, it is how far the
          least-squares line through the months ends below their mean, and at most 1. The line is first raised
          to their last three months, if those lie above it.

unit_tests:
  - name: status_is_the_first_that_fits
    description: At one purchase in 10 days, 29 days of silence have a chance of 5.5%, and 30 days of 4.98%.
    model: int_customer_statuses
    given:
      - input: ref('int_purchase_histories')
        format: csv
        rows: |
          customer_id,is_backtest,purchase_days,last_purchase_date,span_days,age_days
          lapsed,false,1,2023-12-31,0,366
          new,false,2,2024-10-04,1,89
          once,false,1,2024-10-02,0,90
          stopped,false,11,2024-12-01,100,130
          late,false,11,2024-12-02,100,129
          late,true,2,2024-09-01,8,37
      - input: ref('insights_window')
        format: csv
        rows: |
          start_date,l12m_months
          2024-01-01,4
      - {input: "ref('int_purchase_days')", rows: []}
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,revenue_l12m_sum,revenue_l12m_moment,revenue_l12m_squares
          stopped,360,-200,34400
    expect:
      format: csv
      rows: |
        customer_id,status,share_at_risk
        lapsed,Lapsed,1
        new,New,0
        once,One-time,0
        stopped,At risk,1
        late,Active,0

  - name: a_short_silence_is_no_risk_if_the_customer_has_come_back_from_a_longer_one
    description: >
      All bought on 1 and 12 January, with 10 silent days between. One also came back after 49, and one buys again after
      the window.
    model: int_customer_statuses
    given:
      - input: ref('int_purchase_histories')
        format: csv
        rows: |
          customer_id,is_backtest,purchase_days,last_purchase_date,span_days,age_days
          as before,false,101,2024-12-21,100,110
          longer,false,101,2024-12-20,100,111
          too long,false,101,2024-11-30,100,131
      - input: ref('insights_window')
        format: csv
        rows: |
          start_date
          2024-01-01
      - input: ref('int_purchase_days')
        format: csv
        rows: |
          customer_id,pricing_month,day_bits
          as before,2024-01-01,2049
          longer,2024-01-01,2049
          longer,2025-01-01,1
          too long,2024-01-01,2049
          too long,2024-03-01,2
      - {input: "ref('int_customer_sums')", rows: []}
    expect:
      format: csv
      rows: |
        customer_id,status
        as before,Active
        longer,At risk
        too long,At risk

  - name: a_fall_must_be_both_large_and_clear
    description: >
      The months are 120, 100, 80, 60 if halved, and 100, 95, 90, 85 if slipping. The noisy 100, 100, 60, 60 fall by 2.8
      standard errors, where four months need 3. A last quarter of 276 lies 12 a month above the halved line.
    model: int_customer_statuses
    given:
      - input: ref('int_purchase_histories')
        format: csv
        rows: |
          customer_id,is_backtest,last_quarter_revenue
          halved,false,240
          still buying,false,276
          slipping,false,270
          noisy,false,220
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          4
      - {input: "ref('int_purchase_days')", rows: []}
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,revenue_l12m_sum,revenue_l12m_moment,revenue_l12m_squares
          halved,360,-200,34400
          still buying,360,-200,34400
          slipping,370,-50,34350
          noisy,320,-160,27200
    expect:
      format: csv
      rows: |
        customer_id,status,share_at_risk
        halved,Shrinking,0.333333333333
        still buying,Shrinking,0.2
        slipping,Active,0
        noisy,Active,0
