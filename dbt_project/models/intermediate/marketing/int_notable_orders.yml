models:
  - name: int_notable_orders
    description: >
      The rows of `fct_orders` that attribution and the cohorts need one by one: each person's earliest, and all of those
      who have a session or placed an order in one. The other orders count only in sums.
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('whole_order_id') }}"
      - name: ordered_at
        data_type: timestamptz
        description: As in `fct_orders`.
      - name: placed_at
        data_type: timestamptz
        description: As in `fct_orders`.
      - name: order_date
        data_type: date
        description: "{{ doc('order_day') }}"
      - name: customer_id
        data_type: varchar
        description: As in `fct_orders`.
      - name: person_id
        data_type: varchar
        description: As in `fct_orders`.
      - name: session_id
        data_type: varchar
        description: As in `fct_orders`.
      - name: is_return
        data_type: boolean
        description: As in `fct_orders`.
      - name: revenue
        data_type: decimal(18, 4)
        description: "{{ doc('order_revenue') }}"
      - name: margin
        data_type: decimal(18, 4)
        description: "{{ doc('order_margin') }}"
      - name: revenue_with_margin
        data_type: decimal(18, 4)
        description: "{{ doc('costed_revenue') }}"
      - name: is_first
        data_type: boolean
        description: True for a person's first order that is no return.

unit_tests:
  - name: first_orders_and_all_those_of_visitors_are_kept
    model: int_notable_orders
    given:
      - input: ref('fct_orders')
        format: csv
        rows: |
          order_id,customer_id,person_id,session_id,ordered_at,placed_at,is_return
          early return,ann,ann,,2024-01-01 00:00:00Z,2024-01-01 23:59:59Z,true
          ann 1,ann,ann,,2024-01-02 00:00:00Z,2024-01-02 23:59:59Z,false
          ann 2,ann,ann,,2024-01-02 00:00:00Z,2024-01-02 23:59:59Z,false
          ann 3,ann,ann,,2024-01-03 00:00:00Z,2024-01-03 23:59:59Z,false
          visitor 1,bob,bob,,2024-01-02 00:00:00Z,2024-01-02 23:59:59Z,false
          visitor 2,bob,bob,,2024-01-03 00:00:00Z,2024-01-03 23:59:59Z,true
          by phone 1,cy,cy,,2024-01-02 00:00:00Z,2024-01-02 23:59:59Z,false
          by phone 2,cy,cy,9,2024-01-03 00:00:00Z,2024-01-03 23:59:59Z,false
          till 1,walk-in,,,2024-01-02 00:00:00Z,2024-01-02 23:59:59Z,false
          till 2,walk-in,,,2024-01-03 00:00:00Z,2024-01-03 23:59:59Z,false
          guest,,,,2024-01-02 00:00:00Z,2024-01-02 23:59:59Z,false
      - input: ref('session_people')
        format: csv
        rows: |
          person_id
          bob
    expect:
      format: csv
      rows: |
        order_id,is_first
        ann 1,true
        ann 2,false
        visitor 1,true
        visitor 2,false
        by phone 1,true
        by phone 2,false
        till 1,false
