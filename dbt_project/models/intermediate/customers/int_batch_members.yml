models:
  - name: int_batch_members
    description: One row for each customer, from which a refresh of the insights plans its batches.
    config:
      meta:
        settings: [insights.batch_by]
    columns:
      - name: batch_value
        data_type: varchar
        description: The customer's value of the attribute that `insights.batch_by` names.
      - name: customer_id
        data_type: varchar
        description: The customer, or null for the lines that have none.
      - name: line_count
        data_type: bigint
        description: The customer's counted lines in the months that the window touches.
