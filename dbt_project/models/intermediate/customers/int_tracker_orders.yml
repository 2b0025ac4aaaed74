models:
  - name: int_tracker_orders
    description: >
      One row for each order from a web tracker such as GA4 that a shop or an ERP reports too, or may, or has a return
      for. It keeps a sale from being counted twice.
    config:
      meta:
        settings: [insights.tracker_sales, timezone]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: The order's id, as the tracker sent it.
      - name: left_out_reason
        data_type: varchar
        description: >
          `replaced_by_shop` if the shop has the order. For another order on the shop's days it is `same_days_as_shop`
          until the setting `insights.tracker_sales` decides. Null if the tracker's sale counts.
      - name: has_shop_return
        data_type: boolean
        description: >
          True if the shop has a return for this order. That return then takes the place of the tracker's refunds.

unit_tests:
  - name: a_trackers_order_gives_way_to_the_shops_by_its_id_or_by_its_day
    description: The shop has 27 quiet days after 1 March, and 28 after 29 March.
    model: int_tracker_orders
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,ordered_at,revenue,_source
          #1001,2024-03-01,10,erp
          s2,2024-03-29,10,erp
          returned,2024-05-10,-4,erp
          1001,2024-02-28,10,ga4
          before,2024-02-29,10,ga4
          before,2024-03-02,-10,ga4
          returned,2024-02-29,10,ga4
          first day,2024-03-01,10,segment
          quiet day,2024-03-28,10,ga4
          in the gap,2024-03-30,10,ga4
          last day,2024-04-27,10,ga4
          after,2024-04-28,10,ga4
          bare,2024-04-28,10,ga4
      - input: source('collection', 'orders')
        format: csv
        rows: |
          order_id,ordered_at,price,_source
          bare,2024-04-27,10,orders
          after,2024-04-28,,orders
      - input: ref('int_orders_without_lines')
        format: csv
        rows: |
          order_id
          bare
    expect:
      format: csv
      rows: |
        order_id,left_out_reason,has_shop_return
        1001,replaced_by_shop,false
        bare,replaced_by_shop,false
        returned,,true
        first day,same_days_as_shop,false
        quiet day,same_days_as_shop,false
        last day,same_days_as_shop,false

  - name: sales_that_are_set_to_be_the_same_are_replaced
    model: int_tracker_orders
    overrides:
      vars:
        settings.insights.tracker_sales: same
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,ordered_at,revenue,_source,order_alias
          #A1,2024-03-01,10,erp,
          other,2024-03-01,10,erp,5500
          a1,2024-02-01,10,ga4,
          5500,2024-02-01,10,ga4,
          same day,2024-03-01,10,ga4,
      - {input: "source('collection', 'orders')", rows: []}
      - {input: "ref('int_orders_without_lines')", rows: []}
    expect:
      format: csv
      rows: |
        order_id,left_out_reason
        a1,replaced_by_shop
        5500,replaced_by_shop
        same day,replaced_by_shop

  - name: sales_that_are_set_to_be_separate_are_replaced_only_by_their_id
    model: int_tracker_orders
    overrides:
      vars:
        settings.insights.tracker_sales: separate
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,ordered_at,revenue,_source
          #A1,2024-03-01,10,erp
          other,2024-03-01,10,erp
          a1,2024-02-01,10,ga4
          same day,2024-03-01,10,ga4
      - {input: "source('collection', 'orders')", rows: []}
      - {input: "ref('int_orders_without_lines')", rows: []}
    expect:
      format: csv
      rows: |
        order_id,left_out_reason
        a1,replaced_by_shop
