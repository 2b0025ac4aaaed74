models:
  - name: customer_product_insights
    description: >
      One row for each customer and product with sales in the insights window, with their totals, trends, health and
      sales opportunities. It is computed as it is read, so filter it by `customer_id`.
    config:
      contract: {enforced: true}
      meta:
        settings:
          - insights.health_thresholds
          - insights.min_active_months
          - insights.min_costed_share
          - insights.revenue_weight
          - insights.trend_thresholds
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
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
      - name: unit_price
        data_type: double
        description: >
          The customer's revenue divided by their quantity, in the reporting currency. Null without a product, or unless
          both are above zero.
      - name: segment_unit_price
        data_type: double
        description: >
          The median unit price of the customer's peers, in the reporting currency. Null if too few of them buy the
          product.
      - name: pricing_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('pricing_opportunity') }}"
      - name: upsell_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('upsell_opportunity') }}"
      - name: cross_sell_opportunity
        data_type: decimal(18, 4)
        description: >
          0, unless the customer has sent all of the product back and it is among their cross-sells. Products that they
          have no lines of are in `customer_cross_sell`.
      - name: benchmark_quantity
        data_type: double
        description: "{{ doc('benchmark_quantity') }}"
      - name: peers
        data_type: bigint
        description: "{{ doc('peer_buyers') }}"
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
  - name: a_purchase_shows_the_benchmark_of_its_own_size_band_and_its_opportunities
    model: customer_product_insights
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          customer_id,product_id,pricing_month,revenue,quantity
          small,p,2024-01-01,8,2
          large,p,2024-01-01,100,20
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
      - input: ref('customer_insights')
        format: csv
        rows: |
          customer_id,size_band
          small,1
          large,3
      - input: ref('segment_products')
        format: csv
        rows: |
          size_band,product_id,unit_price,buyers
          1,p,5,6
      - input: ref('customer_opportunities')
        format: csv
        rows: |
          customer_id,product_id,kind,opportunity
          small,p,pricing,2
          small,p,upsell,24
    expect:
      format: csv
      rows: |
        customer_id,unit_price,segment_unit_price,peers,pricing_opportunity,upsell_opportunity
        small,4,5,6,2,24
        large,5,,,0,0
