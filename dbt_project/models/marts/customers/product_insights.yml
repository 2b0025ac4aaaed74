models:
  - name: product_insights
    description: >
      One row for each product with sales in the insights window, with its totals, trends, health and classes. Lines
      without a customer count too.
    config:
      contract: {enforced: true}
      meta:
        settings:
          - insights.health_thresholds
          - insights.min_active_months
          - insights.revenue_class_shares
          - insights.revenue_weight
          - insights.specialty_margin
          - insights.trend_thresholds
          - insights.volume_class_shares
        needs: [order_items, orders]
    columns:
      - name: product_id
        data_type: varchar
        description: "{{ doc('product_id') }}"
        data_tests: [unique]
      - name: product_name
        data_type: varchar
        description: >
          The product's name: the one in `products`, else that of its latest line that has one. Null if there is none.
      - name: category
        data_type: varchar
        description: The product's category in `products`. Null if it has none.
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
      - name: volume_class
        data_type: varchar
        description: >
          From the largest quantity down. By default `Very High` makes up the first 10% of all units, `High` goes on to
          20%, `Normal` to 75%, and the rest is `Low`.
      - name: product_type
        data_type: varchar
        description: >
          `Specialty` if `margin_share` is above the setting `insights.specialty_margin`, by default 0.3. Otherwise
          `Commodity`, also if no cost is known.

unit_tests:
  - name: volume_classes_follow_the_running_share_and_a_specialty_earns_over_30_percent
    model: product_insights
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          product_id,pricing_month,quantity,revenue,margin,revenue_with_margin
          p0,2024-01-01,10,100,31,100
          p1,2024-01-01,10,100,30,100
          p2,2024-01-01,10,100,,
          p3,2024-01-01,10,100,4,10
          p4,2024-01-01,10,100,,
          p5,2024-01-01,10,100,,
          p6,2024-01-01,10,100,,
          p7,2024-01-01,10,100,,
          p8,2024-01-01,10,100,,
          p9,2024-01-01,10,100,,
          ,2024-01-01,999,999,,
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
      - {input: "ref('int_product_names')", rows: []}
      - {input: "source('collection', 'products')", rows: []}
    expect:
      format: csv
      rows: |
        product_id,volume_class,product_type
        p0,Very High,Specialty
        p1,High,Commodity
        p2,Normal,Commodity
        p3,Normal,Specialty
        p4,Normal,Commodity
        p5,Normal,Commodity
        p6,Normal,Commodity
        p7,Low,Commodity
        p8,Low,Commodity
        p9,Low,Commodity
