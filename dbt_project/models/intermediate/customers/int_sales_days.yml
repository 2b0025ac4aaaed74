models:
  - name: int_sales_days
    description: >
      One row for each day, source, currency, reason for leaving lines out and unknown status. The checksum tells a
      refresh which months' batches have to be built again.
