models:
  - name: attribution_daily
    description: >
      One row for each order date, attribution model, channel and campaign. Under every model, revenue adds up to that
      of all counted lines.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_date
        data_type: date
        description: "{{ doc('order_day') }}"
      - name: model
        data_type: varchar
        description: "{{ doc('attribution_model') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('touch_channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('touch_campaign') }}"
      - name: orders
        data_type: double
        description: "{{ doc('attributed_orders') }}"
      - name: revenue
        data_type: double
        description: "{{ doc('attributed_revenue') }}"
      - name: margin
        data_type: double
        description: "{{ doc('attributed_margin') }}"
      - name: revenue_with_margin
        data_type: double
        description: "{{ doc('costed_revenue') }}"
      - name: new_customers
        data_type: double
        description: "{{ doc('attributed_new_customers') }}"

unit_tests:
  - name: figures_are_credited_by_weight_and_unknown_margin_stays_unknown
    model: attribution_daily
    given:
      - input: ref('attribution_touches')
        format: csv
        rows: |
          channel,orders,revenue,margin,is_new_customer,first_touch,linear
          paid,1,100,40,true,1,0.5
          email,1,100,40,true,0,0.5
          paid,0,-10,,false,1,1
          (no visit),3,9,,false,1,1
    expect:
      format: csv
      rows: |
        model,channel,orders,revenue,margin,new_customers
        first_touch,paid,1,90,40,1
        first_touch,(no visit),3,9,,0
        linear,paid,0.5,40,20,0.5
        linear,email,0.5,50,20,0.5
        linear,(no visit),3,9,,0
