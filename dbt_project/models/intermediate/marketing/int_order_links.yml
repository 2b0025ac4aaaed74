models:
  - name: int_order_links
    description: One row for each order that an event names, with the session that it was placed in.
    config:
      meta:
        needs: [order_items, orders]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('whole_order_id') }}"
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: occurred_at
        data_type: timestamptz
        description: The time of the session's first event with the order's id (UTC).
      - name: buyer_id
        data_type: varchar
        description: The order's customer. Null if it has none, or one that many people share.
      - name: person_id
        data_type: varchar
        description: The session's person.

unit_tests:
  - name: an_order_is_linked_only_to_the_session_that_it_was_placed_in
    model: int_order_links
    given:
      - input: ref('int_order_sessions')
        format: csv
        rows: |
          order_id,session_id,is_placed_here,buyer_id
          a,1,true,pat
          a,2,false,pat
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id
          1,clerk
          2,pat
    expect:
      format: csv
      rows: |
        order_id,session_id,buyer_id,person_id
        a,1,pat,clerk
