models:
  - name: int_line_sums
    description: >
      The sales lines of the months being built, summed in two ways in one pass: by customer and month for
      `int_customer_months` and `int_purchase_days`, and by day for `int_sales_days`. Each line is in both kinds of row,
      so filter on `_is_day`. Each customer attribute and discount column of your own has a column too.
    config:
      meta:
        settings: [timezone]
    columns:
      - name: _is_day
        data_type: boolean
        description: True for a row of one day, source and currency, and false for one of a customer and month.
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: _left_out_reason
        data_type: varchar
        description: "{{ doc('left_out_reason') }}"
      - name: customer_id
        data_type: varchar
        description: >
          The customer's contact id, after contacts are merged. Null in a day's row, and for lines without a customer.
      - name: customer_name
        data_type: varchar
        description: The customer's name, as sent with the lines. Null if none was, and in a day's row.
      - name: customer_group
        data_type: varchar
        description: The customer's group, as sent with the lines. Null if none was, and in a day's row.
      - name: _order_date
        data_type: date
        description: The day of the lines, in the reporting time zone. Null in a customer's row.
      - name: _source
        data_type: varchar
        description: The name of the source that delivered the lines. Null in a customer's row.
      - name: _source_currency
        data_type: varchar
        description: The code of the currency of the sales. Null if none is stated, and in a customer's row.
      - name: _unknown_status
        data_type: varchar
        description: "{{ doc('unknown_status') }}"
      - name: _first_sale_at
        data_type: timestamptz
        description: "{{ doc('first_sale_at') }}"
      - name: _last_sale_at
        data_type: timestamptz
        description: "{{ doc('last_sale_at') }}"
      - name: _latest_at
        data_type: timestamptz
        description: "{{ doc('latest_at') }}"
      - name: _source_revenue
        data_type: decimal(38, 4)
        description: Revenue before it is converted. Use it only in a day's row, since a customer's can mix currencies.
      - name: _checksum
        data_type: decimal(38, 0)
        description: "{{ doc('checksum') }}"
      - name: _day_parts
        data_type: bigint
        description: How many sums, each of one customer, day, source and currency, went into the row.
      - name: _day_bits
        data_type: integer
        description: One bit for each day of the month that has a line. The lowest is the 1st.
      - name: _purchase_bits
        data_type: integer
        description: The same for the days with a sum whose revenue is positive.
      - name: _first_day_revenue
        data_type: decimal(18, 4)
        description: The revenue of the first such sum.
      - name: line_count
        data_type: bigint
        description: "{{ doc('line_count') }}"
      - name: _lines_with_margin
        data_type: bigint
        description: "{{ doc('lines_with_margin') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(38, 4)
        description: "{{ doc('quantity') }}"
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: list_revenue
        data_type: decimal(38, 4)
        description: "{{ doc('list_revenue') }}"

unit_tests:
  - name: each_line_is_summed_for_its_customer_and_for_its_day_and_is_listed_at_its_revenue_without_a_list_price
    model: int_line_sums
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,order_date,revenue,list_revenue,margin,left_out_reason
          a,2024-01-01,8,10,3,
          a,2024-01-31,5,,,
          ,2024-01-31,20,,1,
          a,2024-01-31,100,100,100,cancelled
    expect:
      format: csv
      rows: |
        pricing_month,_is_day,customer_id,_order_date,_left_out_reason,line_count,revenue,list_revenue,margin,revenue_with_margin
        2024-01-01,false,a,,,2,13,15,3,8
        2024-01-01,false,,,,1,20,20,1,20
        2024-01-01,false,a,,cancelled,1,100,100,100,100
        2024-01-01,true,,2024-01-01,,1,8,10,3,8
        2024-01-01,true,,2024-01-31,,2,25,25,1,20
        2024-01-01,true,,2024-01-31,cancelled,1,100,100,100,100

  - name: a_return_is_neither_the_first_nor_the_last_sale
    model: int_line_sums
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,order_date,ordered_at,revenue,quantity
          a,2024-01-01,2024-01-01 08:00:00+00,-1,-1
          a,2024-01-01,2024-01-01 09:00:00+00,5,1
          a,2024-01-01,2024-01-01 10:00:00+00,0,-1
    expect:
      format: csv
      rows: |
        _is_day,_first_sale_at,_last_sale_at
        false,2024-01-01 09:00:00+00,2024-01-01 09:00:00+00
        true,2024-01-01 09:00:00+00,2024-01-01 09:00:00+00

  - name: a_day_is_a_purchase_day_if_its_lines_add_up_to_more_than_nothing
    model: int_line_sums
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,order_date,revenue
          a,2024-01-01,900
          a,2024-01-01,-900
          a,2024-01-31,10
          a,2024-01-31,-3
    expect:
      format: csv
      rows: |
        _is_day,_day_bits,_purchase_bits,_first_day_revenue
        false,1073741825,1073741824,7
        true,1,0,
        true,1073741824,1073741824,7
