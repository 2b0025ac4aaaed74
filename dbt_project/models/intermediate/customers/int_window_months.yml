models:
  - name: int_window_months
    description: >
      One row for each month with counted lines in the window. A refresh builds a month of customer_product_monthly
      again only if its row here has changed.
    columns:
      - name: pricing_month
        data_type: date
        description: The month's first day.
      - name: line_count
        data_type: bigint
        description: Its counted lines in the window.
      - name: checksum
        data_type: decimal(38, 0)
        description: A sum of hashes of those lines, which changes when any of them does.
