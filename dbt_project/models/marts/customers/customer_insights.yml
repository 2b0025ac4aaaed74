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
      - name: is_capped
        data_type: boolean
        description: True if the customer's opportunities were scaled down so as not to exceed their revenue.
      - name: size_band
        data_type: integer
        description: "{{ doc('size_band') }}"
      - name: size_band_from
        data_type: double
        description: "{{ doc('size_band_from') }}"
      - name: size_band_to
        data_type: double
        description: "{{ doc('size_band_to') }}"
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: costed_share
        data_type: double
        description: "{{ doc('costed_share') }}"
      - name: revenue_score
        data_type: integer
        description: "{{ doc('revenue_score') }}"
      - name: margin_score
        data_type: integer
        description: "{{ doc('margin_score') }}"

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
      - input: ref('int_customer_peers')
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
      - {input: "ref('customer_opportunities')", rows: []}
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

  - name: trends_give_scores_and_scores_give_the_health_class
    description: With twelve months, the trend is 6 x moment / (143 x sum).
    model: customer_insights
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,months_with_sales,revenue_l12m_sum,revenue_l12m_moment,margin,margin_l12m_sum,margin_l12m_moment,revenue
          all in month 12,1,100,1100,,,,
          100 rising to 200,4095,1800,2600,,,,
          steady,7,600,0,,,,
          exactly 5 percent,7,600,715,,,,
          growing on a falling margin,7,600,4290,1,600,-2860,
          growing,7,600,4290,1,600,2860,
          slipping,7,600,-1430,,,,
          falling,7,600,-2860,,,,
          zero mean,7,0,100,,,,
          fewer returns,7,-600,4290,,,,-600
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          12
      - input: ref('int_customer_peers')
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
          fewer returns
      - {input: "ref('customer_opportunities')", rows: []}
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
          fewer returns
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
        fewer returns,0.3,0,Problematic

  - name: the_largest_is_class_a_and_opportunities_are_summed_by_kind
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
      - input: ref('int_customer_peers')
        format: csv
        rows: |
          customer_id
          a
          b
      - input: ref('customer_opportunities')
        format: csv
        rows: |
          customer_id,kind,opportunity,uncapped_opportunity
          b,pricing,1,2
          b,pricing,2,4
          b,cross_sell,7,14
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          a
          b
    expect:
      format: csv
      rows: |
        customer_id,revenue_class,pricing_opportunity,upsell_opportunity,cross_sell_opportunity,is_capped
        a,A,0,0,0,false
        b,D,3,0,7,true

  - name: a_margin_trend_goes_through_just_the_costed_months_and_needs_three
    description: The first months have margins of 20, 20 and 20, of 30, 20 and 10, and of 30 and 20.
    model: customer_insights
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,revenue_l12m_sum,revenue_l12m_moment,margin,margin_l12m_sum,margin_l12m_moment,lacks_cost_l12m,costed_l12m_months,costed_l12m_offsets,costed_l12m_squares
          level,600,0,60,60,-540,true,3,-27,251
          falling,600,0,60,60,-580,true,3,-27,251
          two months,600,4290,50,50,-510,true,2,-20,202
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          12
      - input: ref('int_customer_peers')
        format: csv
        rows: |
          customer_id
          level
          falling
          two months
      - {input: "ref('customer_opportunities')", rows: []}
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          level
          falling
          two months
    expect:
      format: csv
      rows: |
        customer_id,margin_trend,margin_score,health_score
        level,0,50,50
        falling,-0.5,0,25
        two months,,,100
