models:
  - name: int_orders_without_lines
    description: One row for each order that was sent without lines. Each becomes a single line in `stg_order_items`.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('order_id') }}"

unit_tests:
  - name: a_trackers_lines_are_not_those_of_a_shops_order_that_has_a_price
    model: int_orders_without_lines
    given:
      - input: source('collection', 'orders')
        format: csv
        rows: |
          order_id,price,_source
          bare,5,orders
          with its lines,5,orders
          priced,5,orders
          only a status,,orders
          tracked,5,ga4
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          order_id,_source
          with its lines,order_items
          priced,ga4
          only a status,ga4
          tracked,ga4
    expect:
      format: csv
      rows: |
        order_id
        bare
        priced
