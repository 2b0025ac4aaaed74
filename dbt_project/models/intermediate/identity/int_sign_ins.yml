models:
  - name: int_sign_ins
    description: >
      One row for each session in which somebody identified themselves, by signing in or through a customer's order.
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: signed_in_as
        data_type: varchar
        description: The contact that the events name, by id, identifiers or address, after merges.
      - name: buyer_id
        data_type: varchar
        description: The customer of the first order that was placed in the session, else of the first that it names.
      - name: has_several_buyers
        data_type: boolean
        description: True if the session names the orders of more than one customer. Null if it has no buyer.
      - name: contact_id
        data_type: varchar
        description: The contact who signed in, else the buyer.

unit_tests:
  - name: a_sign_in_goes_before_an_order_and_follows_merges
    model: int_sign_ins
    given:
      - input: ref('fct_sessions')
        format: csv
        rows: |
          session_id,contact_id
          1,merged
          2,
          3,
          4,login
      - {input: "ref('int_contact_keys')", rows: []}
      - input: ref('int_contact_merges')
        format: csv
        rows: |
          contact_id,surviving_id
          merged,survivor
      - input: ref('int_order_sessions')
        format: csv
        rows: |
          session_id,order_id,occurred_at,is_placed_here,buyer_id
          2,a,2024-01-01,false,sam
          2,b,2024-01-02,true,pat
          4,c,2024-01-03,true,kim
    expect:
      format: csv
      rows: |
        session_id,contact_id,buyer_id,has_several_buyers
        1,survivor,,
        2,pat,pat,true
        4,login,kim,false
