models:
  - name: marketing_daily
    description: >
      One row for each day, attribution model, channel and campaign that has visits, spend or credit for an order. Names
      that differ only in case are one, under the spelling with the most visits.
    config:
      contract: {enforced: true}
      meta:
        needs: [events, order_items, orders, ad_spend]
    columns:
      - name: marketing_date
        data_type: date
        description: The day of the visits, the spend and the orders, in the reporting time zone.
      - name: model
        data_type: varchar
        description: "{{ doc('attribution_model') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('touch_channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('touch_campaign') }}"
      - name: visits
        data_type: bigint
        description: The sessions that began on the day. The same under every model.
      - name: spend
        data_type: decimal(38, 4)
        description: The ad spend, in the reporting currency. The same under every model.
      - name: orders
        data_type: double
        description: "{{ doc('attributed_orders') }}"
      - name: revenue
        data_type: double
        description: "{{ doc('attributed_revenue') }}"
      - name: margin
        data_type: double
        description: >
          {{ doc('attributed_margin') }} With no sale it is 0, or null while no sale at all has a cost.
      - name: revenue_with_margin
        data_type: double
        description: "{{ doc('costed_revenue') }}"
      - name: new_customers
        data_type: double
        description: "{{ doc('attributed_new_customers') }}"

unit_tests:
  - name: spend_meets_its_visits_whatever_the_spelling_and_is_kept_without_a_sale
    model: marketing_daily
    given:
      - input: ref('session_people')
        format: csv
        rows: |
          channel,campaign
          paid,spring_sale
          paid,spring_sale
          paid,Spring_Sale
      - input: ref('fct_ad_spend')
        format: csv
        rows: |
          channel,campaign,spend
          Paid,SPRING_SALE,1
          paid,Spring Sale,2
          paid,flop,4
          paid,no rate,
      - input: ref('attribution_daily')
        format: csv
        rows: |
          model,channel,campaign,revenue,margin
          linear,paid,Spring_Sale,50,
    expect:
      format: csv
      rows: |
        model,channel,campaign,visits,spend,revenue,margin
        linear,paid,spring_sale,3,3,50,
        first_touch,paid,spring_sale,3,3,0,
        last_touch,paid,spring_sale,3,3,0,
        last_non_direct,paid,spring_sale,3,3,0,
        position_based,paid,spring_sale,3,3,0,
        time_decay,paid,spring_sale,3,3,0,
        linear,paid,flop,0,4,0,
        first_touch,paid,flop,0,4,0,
        last_touch,paid,flop,0,4,0,
        last_non_direct,paid,flop,0,4,0,
        position_based,paid,flop,0,4,0,
        time_decay,paid,flop,0,4,0,

  - name: a_day_without_a_sale_has_a_margin_of_zero_once_some_sale_has_a_cost
    model: marketing_daily
    given:
      - input: ref('session_people')
        rows: []
      - input: ref('fct_ad_spend')
        rows: [{channel: paid, spend: 1}]
      - input: ref('attribution_daily')
        rows: [{model: linear, channel: email, revenue: 5, margin: 2}]
    expect:
      rows: [{margin: 2}, {margin: 0}, {margin: 0}, {margin: 0}, {margin: 0}, {margin: 0}, {margin: 0}]
