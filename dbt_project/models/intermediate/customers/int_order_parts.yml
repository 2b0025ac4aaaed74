models:
  - name: int_order_parts
    description: >
      The sales lines of all history, summed for each order, time, customer, set of customer attributes on the lines,
      source, currency and reason for not counting. Most orders have one row; `int_split_orders` has the others. The
      lines that count are those with no `_left_out_reason`. Each customer attribute and discount column of your own has
      a column too.
    config:
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('whole_order_id') }}"
      - name: order_date
        data_type: date
        description: "{{ doc('order_date') }}"
      - name: pricing_month
        data_type: date
        description: "{{ doc('pricing_month') }}"
      - name: _is_return
        data_type: boolean
        description: True if these lines only take money off.
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('ordered_at') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('line_customer_id') }}"
      - name: customer_name
        data_type: varchar
        description: "{{ doc('line_customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('line_customer_group') }}"
      - name: _left_out_reason
        data_type: varchar
        description: "{{ doc('left_out_reason') }}"
      - name: _source
        data_type: varchar
        description: "{{ doc('source') }}"
      - name: _source_currency
        data_type: varchar
        description: "{{ doc('source_currency') }}"
      - name: _unknown_status
        data_type: varchar
        description: "{{ doc('unknown_status') }}"
      - name: _top_sign
        data_type: tinyint
        description: The sign of the largest revenue among the lines, as -1, 0 or 1.
      - name: _has_sale
        data_type: boolean
        description: True if a line has neither a negative revenue nor a negative quantity.
      - name: _source_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('source_revenue') }}"
      - name: _checksum
        data_type: bigint
        description: "{{ doc('checksum') }}"
      - name: line_count
        data_type: integer
        description: "{{ doc('line_count') }}"
      - name: _lines_with_margin
        data_type: integer
        description: "{{ doc('lines_with_margin') }}"
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('margin') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: "{{ doc('quantity') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: list_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('list_revenue') }}"

unit_tests:
  - name: lines_of_one_order_and_time_are_summed_and_are_listed_at_their_revenue_without_a_list_price
    model: int_order_parts
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          order_id,customer_id,ordered_at,revenue,list_revenue,margin,left_out_reason
          1,a,2024-01-01 10:00:00Z,8,10,3,
          1,a,2024-01-01 10:00:00Z,5,,,
          1,a,2024-01-01 10:00:00Z,100,100,100,cancelled
          1,a,2024-02-29 10:00:00Z,-5,,,
          ,a,2024-01-31 10:00:00Z,20,,1,
          ,a,2024-01-31 10:00:00Z,1,,1,
          ,b,2024-01-31 10:00:00Z,2,,,
    expect:
      format: csv
      rows: |
        customer_id,order_date,pricing_month,_left_out_reason,line_count,revenue,list_revenue,margin,revenue_with_margin
        a,2024-01-01,2024-01-01,,2,13,15,3,8
        a,2024-01-01,2024-01-01,cancelled,1,100,100,100,100
        a,2024-02-29,2024-02-01,,1,-5,-5,,
        a,2024-01-31,2024-01-01,,2,21,21,2,21
        b,2024-01-31,2024-01-01,,1,2,2,,

  - name: a_return_only_takes_money_off_and_is_no_sale
    model: int_order_parts
    given:
      - input: ref('fct_order_items')
        format: csv
        rows: |
          order_id,ordered_at,revenue,quantity
          return,2024-01-01,-1,-1
          return,2024-01-01,0,-1
          exchange,2024-01-01,-9,-1
          exchange,2024-01-01,5,1
          gift,2024-01-01,0,1
    expect:
      format: csv
      rows: |
        order_id,_is_return,_has_sale
        return,true,false
        exchange,false,true
        gift,false,true
