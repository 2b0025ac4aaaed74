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
          - insights.revenue_weight
          - insights.segment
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
          The average price of a unit in the customer's segment, in the reporting currency. Null if nobody there buys
          the product.
      - name: pricing_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('pricing_opportunity') }}"
      - name: upsell_opportunity
        data_type: decimal(18, 4)
        description: "{{ doc('upsell_opportunity') }}"
      - name: cross_sell_opportunity
        data_type: decimal(18, 4)
        description: >
          The product's `cross_sell_value` in `segment_products` if the customer's quantity or revenue is not above
          zero, as after returning it all. Otherwise 0. Products that they have no lines of are in
          `customer_cross_sell`.

unit_tests:
  - name: opportunities_compare_price_and_quantity_with_the_segment
    model: customer_product_insights
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          customer_id,product_id,pricing_month,revenue,quantity
          cheap,p,2024-01-01,8,2
          dear,p,2024-01-01,40,4
          large,p,2024-01-01,100,20
          returned,p,2024-01-01,5,1
          returned,p,2024-02-01,-5,-1
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          cheap
          dear
          large
          returned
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
