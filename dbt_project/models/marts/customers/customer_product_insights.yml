models:
  - name: customer_product_insights
    description: One row for each customer and product in the window.
    config:
      contract: {enforced: true}
    columns:
      - name: customer_id
        data_type: varchar
        description: The customer's contact id, after merges.
      - name: product_id
        data_type: varchar
        description: The product.
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: Units, after returns.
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
        description: The trend of margin.
      - name: volume_trend
        data_type: double
        description: The trend of quantity.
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
      - name: unit_price
        data_type: double
        description: Revenue for each unit.
      - name: segment_unit_price
        data_type: double
        description: The segment's revenue for each unit.
      - name: pricing_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('pricing_opportunity') }}"
      - name: upsell_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('upsell_opportunity') }}"
      - name: cross_sell_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('cross_sell_opportunity') }}"

unit_tests:
  - name: opportunities_compare_price_and_quantity_with_the_segment
    model: customer_product_insights
    given:
      - input: ref('int_purchases')
        format: csv
        rows: |
          customer_id,product_id,revenue,quantity,is_bought
          cheap,p,8,2,true
          dear,p,40,4,true
          large,p,100,20,true
          returned,p,0,0,false
      - input: ref('insights_window')
        format: csv
        rows: |
          l12m_months
          12
      - input: ref('segment_products')
        format: csv
        rows: |
          product_id,unit_price,median_quantity,cross_sell_value
          p,5,8,6
    expect:
      format: csv
      rows: |
        customer_id,pricing_opportunity,upsell_opportunity,cross_sell_opportunity
        cheap,2,24,0
        dear,0,20,0
        large,0,0,0
        returned,0,0,6

  - name: trends_give_scores_and_scores_give_the_health_class
    description: With twelve months, the trend is 6 x moment / (143 x sum).
    model: customer_product_insights
    given:
      - input: ref('int_purchases')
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
      - {input: "ref('segment_products')", rows: []}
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
