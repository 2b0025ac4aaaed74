models:
  - name: int_order_sessions
    description: >
      One row for each order and session that has an event with its id. Left out are refunds, and the sessions in which
      a device that knows several customers' orders merely looks at one.
    config:
      meta:
        settings: [attribution.after_sale_words, attribution.max_devices_per_customer, attribution.shared_accounts]
    columns:
      - name: order_id
        data_type: varchar
        description: >
          The id that the order's lines have. The event's may differ from it in case or by a leading `#`, or be its
          `order_alias`.
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: occurred_at
        data_type: timestamptz
        description: When the session first named the order (UTC).
      - name: is_placed_here
        data_type: boolean
        description: True for the session that named the order first.
      - name: buyer_id
        data_type: varchar
        description: >
          The order's customer, after merges. Null if it has none, or if the customer is in
          `attribution.shared_accounts` or has more devices than `attribution.max_devices_per_customer`.

unit_tests:
  - name: an_order_is_placed_where_it_is_first_named_and_neither_refunds_nor_staff_are_buyers
    model: int_order_sessions
    given:
      - input: ref('fct_events')
        format: csv
        rows: |
          session_id,visitor_id,occurred_at,order_id,name,monetary_value
          bought,phone,2024-01-01,1001,,
          reopened,laptop,2024-01-02,1001,,
          refund,server,2024-01-03,1001,Order Refunded,
          negative,till,2024-01-03,1001,,-5
          second,tablet,2024-01-04,b,Non-refundable noise-cancelling headphones,
          lookup,staff,2024-01-05,1001,,
          lookup,staff,2024-01-05,b,,
          unknown,phone,2024-01-06,z,,
          aliased,watch,2024-01-07,5500,,
      - input: source('collection', 'order_items')
        rows: [{order_id: c, order_alias: "5500"}]
      - input: ref('fct_order_items')
        format: csv
        rows: |
          order_id,customer_id,revenue,left_out_reason
          #1001,pat,10,
          #1001,clerk,-5,
          1001,login,10,replaced_by_shop
          b,sam,10,cancelled
          B,other,10,
          c,kim,10,
    expect:
      format: csv
      rows: |
        order_id,session_id,is_placed_here,buyer_id
        #1001,bought,true,pat
        #1001,reopened,false,pat
        b,second,true,sam
        c,aliased,true,kim

  - name: an_account_that_is_shared_or_has_too_many_devices_is_no_buyer
    model: int_order_sessions
    overrides:
      vars:
        settings.attribution.max_devices_per_customer: 2
        settings.attribution.shared_accounts: [walk-in]
    given:
      - input: ref('fct_events')
        format: csv
        rows: |
          session_id,visitor_id,order_id
          1,a,1
          2,b,2
          3,c,3
          4,d,4
          5,e,5
          6,f,6
      - {input: "source('collection', 'order_items')", rows: []}
      - input: ref('fct_order_items')
        format: csv
        rows: |
          order_id,customer_id,revenue
          1,guests,1
          2,guests,1
          3,guests,1
          4,pat,1
          5,pat,1
          6,walk-in,1
    expect:
      format: csv
      rows: |
        order_id,buyer_id
        1,
        2,
        3,
        4,pat
        5,pat
        6,
