models:
  - name: metric_definitions
    description: >
      One row for each table and metric: how to compute a total or a rate over any rows of that table. The report pages
      run these expressions, and hold no definitions of their own.
    config:
      contract: {enforced: true}
    columns:
      - name: table_name
        data_type: varchar
        description: >
          The table whose rows the expression aggregates. Those of `customer_monthly` and `customer_insights` also
          hold for `customer_product_monthly` and `customer_product_insights`.
      - name: metric
        data_type: varchar
        description: The metric's name, unique within its table.
      - name: position
        data_type: integer
        description: Its place among the table's metrics.
      - name: label
        data_type: varchar
        description: What people call it.
      - name: unit
        data_type: varchar
        description: >
          How to write it: `count`, `quantity`, `ratio`, `seconds`, `money`, `price`, `share` (a fraction) or `change`
          (a fraction with its sign).
      - name: expression
        data_type: varchar
        description: An SQL aggregate.
      - name: is_lower_better
        data_type: boolean
        description: Whether a fall is good news.
