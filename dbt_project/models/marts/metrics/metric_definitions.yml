models:
  - name: metric_definitions
    description: >
      One row for each table and metric, with the SQL that computes that total or rate over any rows of the table. The
      report pages take all their metrics from here.
    config:
      contract: {enforced: true}
    columns:
      - name: table_name
        data_type: varchar
        description: >
          The table whose rows the expression aggregates. The metrics of `customer_monthly` also work on
          `customer_product_monthly`, and those of `customer_insights` on `customer_product_insights`. Choose one
          `model` in `attribution_daily` and `marketing_daily`.
      - name: metric
        data_type: varchar
        description: The metric's name, such as `bounce_rate`. It is unique for its table.
      - name: position
        data_type: integer
        description: The metric's place in the order of its table's metrics, from 1.
      - name: label
        data_type: varchar
        description: The name to show to people, such as `Bounce rate`.
      - name: unit
        data_type: varchar
        description: >
          How to format the value: `count`, `quantity`, `ratio`, `seconds`, `money`, `price`, `share` (a fraction) or
          `change` (a fraction with its sign).
      - name: expression
        data_type: varchar
        description: An SQL aggregate over the table's columns, such as `sum(bounces) / sum(visits)`.
      - name: is_lower_better
        data_type: boolean
        description: True if a fall is good news, as for the bounce rate.
