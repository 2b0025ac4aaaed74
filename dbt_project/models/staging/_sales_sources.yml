sources:
  - name: collection
    description: "{{ doc('collection') }}"
    tables:
      - name: order_items
        description: >
          One row for each sales line, in its latest version, with its amounts in the currency of the sale.
          `fct_order_items` has them converted, and says which count.
        columns:
          - name: ordered_at
            data_type: timestamptz
            description: "{{ doc('ordered_at') }}"
          - &updated_at
            name: updated_at
            data_type: timestamptz
            description: "{{ doc('updated_at') }}"
          - name: order_id
            data_type: varchar
            description: "{{ doc('line_order_id') }}"
          - name: line_id
            data_type: varchar
            description: "{{ doc('line_id') }}"
          - name: customer_id
            data_type: varchar
            description: "{{ doc('raw_customer_id') }}"
          - name: product_id
            data_type: varchar
            description: The product's id. Null if none was sent.
          - name: revenue
            data_type: decimal(18, 4)
            description: The line's total, negative for a return. Null if none was sent.
          - name: unit_price
            data_type: decimal(18, 4)
            description: >
              The price paid for one unit. It gives the total of a line that has no `revenue`. Null if none was sent.
          - name: quantity
            data_type: decimal(18, 4)
            description: The number of units. Null if none was sent, which counts as one.
          - name: cost
            data_type: decimal(18, 4)
            description: The cost of the whole line. Null if none was sent.
          - name: margin
            data_type: decimal(18, 4)
            description: The margin of the whole line. Null if none was sent.
          - name: list_price
            data_type: decimal(18, 4)
            description: The price of one unit before discounts. Null if none was sent.
          - name: currency
            data_type: varchar
            description: "{{ doc('sent_currency') }}"
          - name: customer_name
            data_type: varchar
            description: "{{ doc('line_customer_name') }}"
          - name: customer_group
            data_type: varchar
            description: "{{ doc('line_customer_group') }}"
          - name: product_name
            data_type: varchar
            description: The product's name. Null if none was sent.
          - name: status
            data_type: varchar
            description: "{{ doc('raw_status') }}"
          - name: email
            data_type: varchar
            description: "{{ doc('sent_email') }}"
          - name: identifiers
            data_type: varchar
            description: "{{ doc('sent_identifiers') }}"
          - name: refund_basis
            data_type: varchar
            description: "{{ doc('refund_basis') }}"
          - name: order_alias
            data_type: varchar
            description: Another id of the line's order, which a tracker may send in place of `order_id`.
          - &row_id
            name: _row_id
            data_type: bigint
            description: "{{ doc('row_id') }}"
          - &place
            name: _place
            data_type: bigint
            description: "{{ doc('row_place') }}"
          - &erased_as
            name: _erased_as
            data_type: varchar
            description: "{{ doc('row_erased_as') }}"
          - &source
            name: _source
            data_type: varchar
            description: "{{ doc('row_source') }}"
          - &sent
            name: _sent
            data_type: varchar
            description: "{{ doc('row_sent_columns') }}"

      - name: orders
        description: >
          One row for each order that was sent as an order, in its latest version. Many sources send only lines.
        columns:
          - name: ordered_at
            data_type: timestamptz
            description: When the order was placed (UTC).
          - *updated_at
          - name: order_id
            data_type: varchar
            description: "{{ doc('order_id') }}"
          - name: customer_id
            data_type: varchar
            description: "{{ doc('raw_customer_id') }}"
          - name: price
            data_type: decimal(18, 4)
            description: >
              The order's total, in the currency of the sale. It counts as revenue only if the order has no lines. Null
              if none was sent.
          - name: currency
            data_type: varchar
            description: "{{ doc('sent_currency') }}"
          - name: status
            data_type: varchar
            description: "{{ doc('raw_status') }}"
          - name: channel
            data_type: varchar
            description: The sales channel, as sent. Null if none was.
          - name: point_of_sale
            data_type: varchar
            description: The shop or site where the order was placed, as sent. Null if none was.
          - name: email
            data_type: varchar
            description: "{{ doc('sent_email') }}"
          - name: identifiers
            data_type: varchar
            description: "{{ doc('sent_identifiers') }}"
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: products
        description: One row for each product record, in its latest version.
        columns:
          - name: product_id
            data_type: varchar
            description: The product's id as on its sales lines, or its name if those have no id.
          - name: product_name
            data_type: varchar
            description: The name that reports show in place of the one on the lines. Null if none was sent.
          - name: category
            data_type: varchar
            description: The product's category. Null if none was sent.
          - name: unit_cost
            data_type: decimal(18, 4)
            description: >
              The cost of one unit, in the reporting currency, for lines with neither cost nor margin. Null if none was
              sent.
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: exchange_rates
        description: One row for each currency and each day from which it has a new exchange rate.
        columns:
          - name: valid_from
            data_type: date
            description: The rate's first day, in the reporting time zone. It holds until the currency's next rate.
          - name: currency
            data_type: varchar
            description: The code of the currency that is converted, such as `USD`.
          - name: rate
            data_type: decimal(18, 10)
            description: What one unit of it is worth in the reporting currency.
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent
