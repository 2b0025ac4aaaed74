models:
  - name: attribution_touches
    description: >
      One row for each order and touch, with the touch's weight under each model. An order's weights add up to 1, so the
      credited revenue is `sum(linear * revenue)` and so on. Orders without a touch are summed by day and
      `is_new_customer`, in rows with the channel `(no visit)` and weights of 1.
    config:
      contract: {enforced: true}
      meta:
        settings: [attribution.first_share, attribution.half_life_days, attribution.last_share]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: The order in `fct_orders`. Null for orders without a touch.
      - name: order_date
        data_type: date
        description: "{{ doc('order_day') }}"
      - name: person_id
        data_type: varchar
        description: The order's person. Null for orders without a touch.
      - name: session_id
        data_type: varchar
        description: The touch, in `fct_sessions`. Null for orders without one.
      - name: session_date
        data_type: date
        description: The day on which the touch began. Null for orders without one.
      - name: channel
        data_type: varchar
        description: "{{ doc('touch_channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('touch_campaign') }}"
      - name: orders
        data_type: bigint
        description: 1, or 0 for a return with an id of its own. For orders without a touch, their number.
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('order_revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('order_margin') }}"
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('costed_revenue') }}"
      - name: is_new_customer
        data_type: boolean
        description: True if the order is its person's first.
      - name: first_touch
        data_type: double
        description: 1 for the first touch, else 0.
      - name: last_touch
        data_type: double
        description: 1 for the last touch, else 0.
      - name: last_non_direct
        data_type: double
        description: 1 for the last touch that is not `direct`, or for the last if all are. Else 0.
      - name: linear
        data_type: double
        description: 1 divided by the number of touches.
      - name: position_based
        data_type: double
        description: >
          By default 0.4 for the first touch, 0.4 for the last, and 0.2 among the rest. Alike if there are under three.
      - name: time_decay
        data_type: double
        description: A weight that halves with each `attribution.half_life_days` of the touch's age, by default 7.

unit_tests:
  - name: each_model_shares_out_the_whole_order
    model: attribution_touches
    given:
      - input: ref('int_notable_orders')
        format: csv
        rows: |
          order_id,order_date,is_first,is_return,revenue,margin
          a,2024-02-01,true,false,100,30
          b,2024-02-01,false,false,50,
          c,2024-02-01,true,false,1,
      # Besides those: an order of 2, a credit note of 10, and b's later return of 5.
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,left_out_reason,_parts,_sale_parts,_parts_with_margin,revenue,margin
          2024-02-01,,5,4,1,148,30
          2024-02-01,cancelled,1,1,1,9,9
          2024-02-02,,1,0,0,-5,
      - input: ref('int_split_orders')
        format: csv
        rows: |
          order_date,sign,is_return,revenue
          2024-02-01,1,false,50
          2024-02-01,-1,false,55
          2024-02-02,-1,true,-5
      - input: ref('int_order_touches')
        format: csv
        rows: |
          order_id,session_id,started_at,channel,age_days
          a,1,2024-01-11,paid,21
          a,2,2024-01-11,email,21
          a,3,2024-01-18,social,14
          a,4,2024-01-25,Direct,7
          b,5,2024-01-25,direct,7
          b,6,2024-01-25,direct,7
    expect:
      format: csv
      rows: |
        session_id,channel,orders,revenue,margin,is_new_customer,first_touch,last_touch,last_non_direct,linear,position_based,time_decay
        1,paid,1,100,30,true,1,0,0,0.25,0.4,0.125
        2,email,1,100,30,true,0,0,0,0.25,0.1,0.125
        3,social,1,100,30,true,0,0,1,0.25,0.1,0.25
        4,Direct,1,100,30,true,0,1,0,0.25,0.4,0.5
        5,direct,1,50,,false,1,0,0,0.5,0.5,0.5
        6,direct,1,50,,false,0,1,1,0.5,0.5,0.5
        ,(no visit),1,1,,true,1,1,1,1,1,1
        ,(no visit),1,-8,,false,1,1,1,1,1,1
