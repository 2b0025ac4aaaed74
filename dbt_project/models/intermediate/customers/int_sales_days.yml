models:
  - name: int_sales_days
    description: >
      One row for each day, source, currency and reason for leaving lines out. The checksum tells a refresh which
      months' batches have to be built again.
