models:
  - name: customer_insights
    description: >
      One row for each customer with sales in the insights window, with their totals, trends, health and sales
      opportunities. The window is the year that `insights_window` gives.
    config:
      contract: {enforced: true}
      meta:
        settings:
          - insights.health_thresholds
          - insights.min_active_months
          - insights.revenue_class_shares
          - insights.revenue_weight
          - insights.trend_thresholds
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
        data_tests: [unique, not_null]
      - name: customer_name
        data_type: varchar
        description: "{{ doc('customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('customer_group') }}"
      - name: segment
        data_type: varchar
        description: "{{ doc('segment') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: "{{ doc('quantity') }}"
      - name: margin_share
        data_type: double
        description: "{{ doc('margin_share') }}"
      - name: active_months
        data_type: integer
        description: "{{ doc('active_months') }}"
      - name: revenue_trend
        data_type: double
        description: "{{ doc('revenue_trend') }}"
      - name: margin_trend
        data_type: double
        description: "{{ doc('margin_trend') }}"
      - name: volume_trend
        data_type: double
        description: "{{ doc('volume_trend') }}"
      - name: revenue_trend_ytd
        data_type: double
        description: "{{ doc('revenue_trend_ytd') }}"
      - name: margin_trend_ytd
        data_type: double
        description: "{{ doc('margin_trend_ytd') }}"
      - name: volume_trend_ytd
        data_type: double
        description: "{{ doc('volume_trend_ytd') }}"
      - name: health_score
        data_type: double
        description: "{{ doc('health_score') }}"
      - name: health_class
        data_type: varchar
        description: "{{ doc('health_class') }}"
      - name: revenue_class
        data_type: varchar
        description: "{{ doc('revenue_class') }}"
      - name: pricing_opportunity
        data_type: decimal(38, 4)
        description: "{{ doc('pricing_opportunity') }}"
      - name: upsell_opportunity
        data_type: decimal(38, 4)
        description: "{{ doc('upsell_opportunity') }}"
      - name: cross_sell_opportunity
        data_type: decimal(38, 4)
        description: "{{ doc('cross_sell_opportunity') }}"

unit_tests:
  - name: revenue_classes_follow_the_running_share
    model: customer_insights
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,revenue
          a,523655
          b,522656
          c,512354
          d,512179
          e,512147
          f,511736
          g,-5
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          12
      - input: ref('int_purchases')
        format: csv
        rows: |
          customer_id
          a
          b
          c
          d
          e
          f
          g
      - {input: "ref('segment_products')", rows: []}
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          a
          b
          c
          d
          e
          f
          g
    expect:
      format: csv
      rows: |
        customer_id,revenue_class
        a,A
        b,B
        c,C
        d,C
        e,C
        f,D
        g,D

  - name: the_largest_is_class_a_and_cross_sell_is_the_popular_products_not_bought
    model: customer_insights
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,revenue
          a,90
          b,10
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          12
      - input: ref('int_purchases')
        format: csv
        rows: |
          customer_id,segment,product_id,revenue,quantity,is_bought
          a,g,p,90,1,true
          b,g,rare,10,1,true
      - input: ref('segment_products')
        format: csv
        rows: |
          segment,product_id,cross_sell_value
          g,p,10
          g,q,3
          g,rare,0
          other,r,50
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          a
          b
    expect:
      format: csv
      rows: |
        customer_id,revenue_class,cross_sell_opportunity
        a,A,3
        b,D,13

  - name: trends_give_scores_and_scores_give_the_health_class
    description: With twelve months, the trend is 6 x moment / (143 x sum).
    model: customer_insights
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,months_with_sales,revenue_l12m_sum,revenue_l12m_moment,margin,margin_l12m_sum,margin_l12m_moment
          all in month 12,1,100,1100,,,
          100 rising to 200,4095,1800,2600,,,
          steady,7,600,0,,,
          exactly 5 percent,7,600,715,,,
          growing on a falling margin,7,600,4290,1,600,-2860
          growing,7,600,4290,1,600,2860
          slipping,7,600,-1430,,,
          falling,7,600,-2860,,,
          zero mean,7,0,100,,,
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          12
      - input: ref('int_purchases')
        format: csv
        rows: |
          customer_id
          all in month 12
          100 rising to 200
          steady
          exactly 5 percent
          growing on a falling margin
          growing
          slipping
          falling
          zero mean
      - {input: "ref('segment_products')", rows: []}
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          all in month 12
          100 rising to 200
          steady
          exactly 5 percent
          growing on a falling margin
          growing
          slipping
          falling
          zero mean
    expect:
      format: csv
      rows: |
        customer_id,revenue_trend,health_score,health_class
        all in month 12,0.461538461538,100,Too little history
        100 rising to 200,0.060606060606,60,Normal
        steady,0,50,Normal
        exactly 5 percent,0.05,50,Normal
        growing on a falling margin,0.3,62.5,Normal
        growing,0.3,87.5,Excellent
        slipping,-0.1,40,Low
        falling,-0.2,25,Problematic
        zero mean,,50,Normal
