models:
  - name: fct_order_items
    description: >
      One row for each sales line of all history, and for each order that was sent without lines, in the reporting
      currency. Filter on `is_counted` before you add up. Any columns of your own follow as text.
    config:
      contract: {enforced: true}
      meta:
        settings: [insights.exclude]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('line_order_id') }}"
      - name: line_id
        data_type: varchar
        description: "{{ doc('line_id') }}"
      - name: ordered_at
        data_type: timestamptz
        description: "{{ doc('ordered_at') }}"
      - name: order_date
        data_type: date
        description: "{{ doc('order_date') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('line_customer_id') }}"
      - name: customer_name
        data_type: varchar
        description: "{{ doc('line_customer_name') }}"
      - name: customer_group
        data_type: varchar
        description: "{{ doc('line_customer_group') }}"
      - name: product_id
        data_type: varchar
        description: "{{ doc('line_product_id') }}"
      - name: product_name
        data_type: varchar
        description: "{{ doc('line_product_name') }}"
      - name: quantity
        data_type: decimal(18, 4)
        description: >
          The number of units. It is negative for a return, whatever sign was sent, and 0 for stock that was written
          off. A line without a quantity has 1 unit.
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('line_revenue') }}"
      - name: cost
        data_type: decimal(19, 4)
        description: "{{ doc('cost') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('line_margin') }}"
      - name: list_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('line_list_revenue') }}"
      - name: discounts
        data_type: map(varchar, decimal(18, 4))
        description: >
          The amount of each discount column, such as `discount_coupon`, by its name and in the reporting currency.
          Empty if the sales have no such columns.
      - name: status
        data_type: varchar
        description: "{{ doc('status') }}"
      - name: is_counted
        data_type: boolean
        description: "{{ doc('is_counted') }}"
      - name: left_out_reason
        data_type: varchar
        description: "{{ doc('left_out_reason') }}"
      - name: source
        data_type: varchar
        description: "{{ doc('source') }}"
      - name: source_currency
        data_type: varchar
        description: "{{ doc('source_currency') }}"
      - name: source_revenue
        data_type: decimal(18, 4)
        description: "{{ doc('source_revenue') }}"

unit_tests:
  - name: returns_count_unless_their_sale_was_refunded
    model: fct_order_items
    overrides:
      vars:
        settings.insights.exclude: [POST]
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          order_id,line_id,product_id,revenue,status_class
          a,sale,p,10,refunded
          a,its return,p,-10,
          a,other return,q,-3,
          b,credit note,p,-4,refunded
          c,cancelled,p,10,cancelled
          d,postage,POST,2,
      - {input: "ref('int_found_customers')", rows: []}
      - {input: "ref('int_contact_merges')", rows: []}
      - {input: "ref('int_credit_notes')", rows: []}
      - input: ref('int_refunded_orders')
        format: csv
        rows: |
          order_id,is_refunded_whole,refunded_product_ids
          a,false,[p]
      - {input: "source('collection', 'products')", rows: []}
      - {input: "source('collection', 'exchange_rates')", rows: []}
    expect:
      format: csv
      rows: |
        line_id,left_out_reason
        sale,refunded
        its return,refunded
        other return,
        credit note,
        cancelled,cancelled
        postage,excluded

  - name: a_line_waits_for_a_setting_only_if_that_could_make_it_count
    model: fct_order_items
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          line_id,revenue,status_class,_tracker_reason
          1,10,unknown_status,
          2,,unknown_status,
          3,10,unknown_status,replaced_by_shop
          4,10,,same_days_as_shop
          5,10,cancelled,same_days_as_shop
          6,10,not_a_sale,
      - {input: "ref('int_found_customers')", rows: []}
      - {input: "ref('int_contact_merges')", rows: []}
      - {input: "ref('int_credit_notes')", rows: []}
      - {input: "ref('int_refunded_orders')", rows: []}
      - {input: "source('collection', 'products')", rows: []}
      - {input: "source('collection', 'exchange_rates')", rows: []}
    expect:
      format: csv
      rows: |
        line_id,left_out_reason
        1,unknown_status
        2,no_amount
        3,replaced_by_shop
        4,same_days_as_shop
        5,cancelled
        6,not_a_sale

  - name: margin_comes_from_the_line_then_the_product_and_is_otherwise_unknown
    model: fct_order_items
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          line_id,product_id,quantity,revenue,cost,margin
          1,p,2,10,6,
          2,p,2,10,,3
          3,p,2,10,,
          4,q,2,10,,
      - {input: "ref('int_found_customers')", rows: []}
      - {input: "ref('int_contact_merges')", rows: []}
      - {input: "ref('int_credit_notes')", rows: []}
      - {input: "ref('int_refunded_orders')", rows: []}
      - input: source('collection', 'products')
        format: csv
        rows: |
          product_id,unit_cost
          p,1
      - {input: "source('collection', 'exchange_rates')", rows: []}
    expect:
      format: csv
      rows: |
        line_id,margin
        1,4
        2,3
        3,8
        4,

  - name: currencies_are_converted_and_never_added_as_they_are
    model: fct_order_items
    overrides:
      vars:
        sales_money.carried: [EUR, GBP, USD]
        sales_money.report: EUR
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          line_id,order_date,revenue,cost,currency
          1,2024-01-01,10,6,EUR
          2,2024-01-01,10,6,USD
          3,2024-01-01,10,6,GBP
          4,2024-01-01,10,6,
      - {input: "ref('int_found_customers')", rows: []}
      - {input: "ref('int_contact_merges')", rows: []}
      - {input: "ref('int_credit_notes')", rows: []}
      - {input: "ref('int_refunded_orders')", rows: []}
      - {input: "source('collection', 'products')", rows: []}
      - input: source('collection', 'exchange_rates')
        format: csv
        rows: |
          valid_from,currency,rate
          2024-01-01,USD,0.9
    expect:
      format: csv
      rows: |
        line_id,revenue,margin,left_out_reason
        1,10,4,
        2,9,3.6,
        3,,,no_rate
        4,10,4,

  - name: a_return_takes_units_off_whatever_the_sign_of_its_quantity
    model: fct_order_items
    given:
      - input: ref('stg_order_items')
        format: csv
        rows: |
          line_id,quantity,revenue
          1,2,10
          2,2,-10
          3,-2,-10
      - {input: "ref('int_found_customers')", rows: []}
      - {input: "ref('int_contact_merges')", rows: []}
      - {input: "ref('int_credit_notes')", rows: []}
      - {input: "ref('int_refunded_orders')", rows: []}
      - {input: "source('collection', 'products')", rows: []}
      - {input: "source('collection', 'exchange_rates')", rows: []}
    expect:
      format: csv
      rows: |
        line_id,quantity
        1,2
        2,-2
        3,-2
