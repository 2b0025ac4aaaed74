models:
  - name: product_insights
    description: >
      One row for each product with sales in the insights window, with its totals, trends, health and classes. Lines
      without a customer count too.
    config:
      contract: {enforced: true}
      meta:
        settings:
          - insights.goods
          - insights.health_thresholds
          - insights.min_active_months
          - insights.min_costed_share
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
          The product's name: the one in `products`, else that of its latest line that has one, preferring lines with a
          price. Null if there is none.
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
          `Specialty` if `margin_share` is above the setting `insights.specialty_margin`, by default 0.3, and otherwise
          `Commodity`. Null if no margin is known.
      - name: is_probably_not_goods
        data_type: boolean
        description: >
          True if the product's name or category reads like postage, a fee, fuel or a correction, unless the setting
          `insights.goods` names it. Such a product gives no opportunity.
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
        p2,Normal,
        p3,Normal,Specialty
        p4,Normal,
        p5,Normal,
        p6,Normal,
        p7,Low,
        p8,Low,
        p9,Low,

  - name: charges_are_told_from_goods_that_share_their_words
    model: product_insights
    overrides:
      vars:
        settings.insights.goods: [Consulting fee]
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          product_id,pricing_month
          DOTCOM POSTAGE,2024-01-01
          Shipping & Handling,2024-01-01
          Bank Charges,2024-01-01
          Manual,2024-01-01
          GASOLINE-REG UNLEADED,2024-01-01
          Owner's manual,2024-01-01
          Carriage clock,2024-01-01
          Shipping box,2024-01-01
          Coffee,2024-01-01
          Consulting fee,2024-01-01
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
        product_id,is_probably_not_goods
        DOTCOM POSTAGE,true
        Shipping & Handling,true
        Bank Charges,true
        Manual,true
        GASOLINE-REG UNLEADED,true
        Owner's manual,false
        Carriage clock,false
        Shipping box,false
        Coffee,false
        Consulting fee,false

  - name: a_note_on_a_stock_correction_does_not_rename_a_product
    model: product_insights
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          product_id,pricing_month
          p,2024-01-01
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months
          2024-01-01,12
      - input: ref('int_product_names')
        format: csv
        rows: |
          product_id,product_name,is_priced,latest_at
          p,Mug,true,2024-01-01
          p,Blue mug,true,2024-01-02
          p,adjustment,false,2024-01-03
      - {input: "source('collection', 'products')", rows: []}
    expect:
      format: csv
      rows: |
        product_name,is_probably_not_goods
        Blue mug,false
