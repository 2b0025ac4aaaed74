models:
  - name: fct_orders
    description: >
      One row for each order that has counted lines, net of its returns, with the session that it was placed in.
      It is a view: ask for `order_number` only where you need it, since it sorts the orders.
    config:
      contract: {enforced: true}
      meta:
        settings: [attribution.shared_accounts, timezone]
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('whole_order_id') }}"
      - name: ordered_at
        data_type: timestamptz
        description: The time of the order's first line that is no return (UTC).
      - name: placed_at
        data_type: timestamptz
        description: >
          The time to compare with visits and events. It is `ordered_at`, or the day's last instant for an order with
          only a date.
      - name: order_date
        data_type: date
        description: "{{ doc('order_day') }}"
      - name: customer_id
        data_type: varchar
        description: The customer, after merges. Null if the lines name none.
      - name: person_id
        data_type: varchar
        description: >
          The person, as in `session_people`: the customer, or the session's person if the order has no customer or one
          that many people share. Null if it has neither.
      - name: session_id
        data_type: varchar
        description: >
          The first session that has an event with the order's id, apart from refunds. Null if there is none.
      - name: order_number
        data_type: integer
        description: >
          The order's place among its person's orders, from 1. Null for a return, and where there is no person.
      - name: is_return
        data_type: boolean
        description: True if the lines only take money off, as those of a credit note with an id of its own do.
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('order_revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('order_margin') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('costed_revenue') }}"

unit_tests:
  - name: orders_are_net_of_returns_and_numbered_for_each_person
    model: fct_orders
    overrides:
      vars:
        settings.attribution.shared_accounts: [walk-in]
    given:
      - input: ref('int_order_parts')
        format: csv
        rows: |
          order_id,ordered_at,order_date,customer_id,_is_return,revenue,_left_out_reason
          a,2024-01-10 10:00:00Z,2024-01-10,pat,false,120,
          a,2024-02-10 10:00:00Z,2024-02-10,,true,-50,
          cancelled,2024-01-01 10:00:00Z,2024-01-01,pat,false,9,cancelled
          credit note,2024-01-11 10:00:00Z,2024-01-11,pat,true,-5,
          b,2024-01-12 10:00:00Z,2024-01-12,pat,false,7,
          guest,2024-01-12 10:00:00Z,2024-01-12,,false,8,
          till,2024-01-12 10:00:00Z,2024-01-12,walk-in,false,6,
          c,2024-01-13 10:00:00Z,2024-01-13,pat,false,3,
          d,2024-01-13 10:00:00Z,2024-01-13,sam,false,4,
      - input: ref('int_split_orders')
        format: csv
        rows: |
          order_id,sign,ordered_at,order_date,customer_id,is_return,revenue,margin,revenue_with_margin
          a,1,2024-01-10 10:00:00Z,2024-01-10,pat,false,70,20,50
          a,-1,2024-01-10 10:00:00Z,2024-01-10,pat,false,120,40,100
          a,-1,2024-02-10 10:00:00Z,2024-02-10,,true,-50,-20,-50
      - input: ref('int_order_links')
        format: csv
        rows: |
          order_id,session_id,buyer_id,person_id
          a,1,pat,clerk
          guest,3,,phone
    expect:
      format: csv
      rows: |
        order_date,person_id,session_id,order_number,is_return,revenue,margin,revenue_with_margin
        2024-01-10,pat,1,1,false,70,20,50
        2024-01-11,pat,,,true,-5,,0
        2024-01-12,pat,,2,false,7,,0
        2024-01-12,phone,3,1,false,8,,0
        2024-01-12,,,,false,6,,0
        2024-01-13,pat,,3,false,3,,0
        2024-01-13,sam,,1,false,4,,0

  - name: an_order_with_only_a_date_is_placed_at_the_end_of_that_day_in_its_zone
    model: fct_orders
    overrides:
      vars:
        settings.timezone: America/New_York
        sales_zones: [Europe/Berlin]
    given:
      - input: ref('int_order_parts')
        format: csv
        rows: |
          order_id,ordered_at,_is_return,customer_id
          short day,2024-03-10 05:00:00Z,false,kim
          that morning,2024-03-10 14:00:00Z,false,kim
          of a source,2024-03-09 23:00:00Z,false,
          timed,2024-03-10 00:00:00Z,false,
          at midnight,2024-03-10 05:00:00Z,false,
      - {input: "ref('int_split_orders')", rows: []}
      - input: ref('int_order_links')
        format: csv
        rows: |
          order_id,session_id,occurred_at,person_id
          at midnight,1,2024-03-10 05:00:00Z,pat
    expect:
      format: csv
      rows: |
        order_id,placed_at,order_number
        short day,2024-03-11 03:59:59.999999Z,2
        that morning,2024-03-10 14:00:00Z,1
        of a source,2024-03-10 22:59:59.999999Z,
        timed,2024-03-10 00:00:00Z,
        at midnight,2024-03-10 05:00:00Z,1
