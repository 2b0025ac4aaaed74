models:
  - name: sales_queries
    description: >
      The SQL of `customer_revenue_bridge` and `customer_waterfall`, for use on any other period. The report pages take
      it from here. Each query reads a table named `sales`, which you provide.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: query_name
        data_type: varchar
        description: "`revenue_bridge` or `price_waterfall`."
      - name: query
        data_type: varchar
        description: >
          A select statement. For the waterfall, `sales` holds counted rows of `fct_order_items`. For the bridge, it has
          their customer_id, product_id, revenue and quantity, and `is_now`, which is false for the earlier period.
