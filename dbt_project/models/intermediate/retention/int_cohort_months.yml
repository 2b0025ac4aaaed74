models:
  - name: int_cohort_months
    description: >
      The rows of `customer_cohorts`, kept apart for each first session so that the Retention page can filter by it.
      Customers who have none share their rows.
    config:
      contract: {enforced: true}
      meta:
        settings: [retention.stray_share]
        needs: [order_items, orders]
    columns:
      - name: first_session_id
        data_type: varchar
        description: The customer's first session. Null if they had none by the time of their first order.
      - name: first_channel
        data_type: varchar
        description: "{{ doc('customer_first_channel') }}"
      - name: cohort_month
        data_type: date
        description: "{{ doc('cohort_month') }}"
      - name: months_since
        data_type: integer
        description: "{{ doc('months_since') }}"
      - name: complete_months
        data_type: integer
        description: "{{ doc('complete_months') }}"
      - name: active
        data_type: bigint
        description: "{{ doc('cohort_active') }}"
      - name: orders
        data_type: bigint
        description: "{{ doc('cohort_orders') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"

unit_tests:
  - name: returns_take_money_off_but_start_no_cohort_and_make_nobody_active
    model: int_cohort_months
    given:
      - input: ref('int_customer_months')
        format: csv
        rows: |
          customer_id,pricing_month,_is_counted,_parts,_sale_parts,_parts_with_margin,revenue,margin
          pat,2023-12-01,true,1,0,0,-1,
          pat,2024-01-01,true,2,2,1,30,4
          sam,2024-01-01,true,1,1,0,46,
          pat,2024-02-01,true,1,0,1,-5,-2
          sam,2024-03-01,true,1,1,0,7,
          sam,2024-04-01,true,1,0,0,-6,
          sam,2024-05-01,false,1,1,0,9,
          only returns,2024-02-01,true,1,0,0,-3,
          ,2024-03-01,true,1,1,0,1000,
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,_parts
          2024-01-31,7
          2024-03-31,1
          2024-04-30,1
      # The return in April has the id of sam's first order.
      - input: ref('int_split_orders')
        format: csv
        rows: |
          customer_id,order_date,sign,is_return,revenue
          sam,2024-01-31,1,false,40
          sam,2024-01-31,-1,false,46
          sam,2024-04-30,-1,true,-6
      - {input: "ref('int_notable_orders')", rows: []}
      - {input: "ref('int_visitor_cohorts')", rows: []}
    expect:
      format: csv
      rows: |
        first_channel,cohort_month,months_since,complete_months,active,orders,revenue,margin
        (no visit),2024-01-01,0,3,2,3,69,4
        (no visit),2024-01-01,1,3,0,0,-5,-2
        (no visit),2024-01-01,2,3,1,1,7,
        (no visit),2024-02-01,0,2,0,0,-3,

  - name: only_a_visit_by_the_first_order_gives_a_channel_and_today_completes_no_month
    model: int_cohort_months
    overrides:
      vars:
        today: "2024-01-31"
    given:
      - input: ref('int_customer_months')
        format: csv
        rows: |
          customer_id,pricing_month,_is_counted,_parts,_sale_parts
          before,2024-01-01,true,1,1
          after,2024-01-01,true,1,1
          slow clock,2024-01-01,true,1,1
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,_parts
          2024-01-31,3
      - {input: "ref('int_split_orders')", rows: []}
      - input: ref('int_notable_orders')
        format: csv
        rows: |
          customer_id,placed_at,is_return,is_first,session_id
          before,2024-01-31 10:00:00Z,false,true,
          after,2024-01-31 10:00:00Z,false,true,
          slow clock,2024-01-31 10:00:00Z,false,true,3
      - input: ref('int_visitor_cohorts')
        format: csv
        rows: |
          person_id,first_session_id,first_seen_at,first_channel
          before,1,2023-06-01 10:00:00Z,paid
          after,2,2024-01-31 10:01:00Z,email
          slow clock,3,2024-01-31 10:01:00Z,organic
    expect:
      format: csv
      rows: |
        first_session_id,first_channel,active,complete_months
        1,paid,1,0
        ,(no visit),1,0
        3,organic,1,0
