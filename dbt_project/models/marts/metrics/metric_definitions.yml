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
        description: The table whose rows the expression aggregates.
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
        description: How to write it. A `share` is a fraction, and a `change` is a fraction with a sign.
        data_tests:
          - accepted_values:
              arguments:
                values: [count, ratio, share, change, seconds, money, price, quantity]
      - name: expression
        data_type: varchar
        description: An SQL aggregate.
      - name: is_lower_better
        data_type: boolean
        description: Whether a fall is good news.
