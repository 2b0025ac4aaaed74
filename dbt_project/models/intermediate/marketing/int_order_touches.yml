models:
  - name: int_order_touches
    description: >
      One row for each order and session that shares in it: its person's sessions that began in the window up to it, and
      the one that it was placed in. A return with an id of its own has the touches of its person's latest order before
      it.
    config:
      meta:
        settings: [attribution.window_hours]
    columns:
      - name: order_id
        data_type: varchar
        description: "{{ doc('whole_order_id') }}"
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('campaign') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: age_days
        data_type: double
        description: The time from the session's start to the sale, in days of 24 hours. 0 if the session began later.

unit_tests:
  - name: touches_begin_within_the_window_or_hold_the_order
    model: int_order_touches
    given:
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id,started_at
          too early,pat,2024-01-01 11:59:59Z
          just in time,pat,2024-01-01 12:00:00Z
          same instant,pat,2024-01-31 12:00:00Z
          thank you,pat,2024-01-31 12:00:01Z
          afterwards,pat,2024-01-31 13:00:00Z
          by phone,clerk,2024-01-30 12:00:00Z
      - input: ref('int_notable_orders')
        format: csv
        rows: |
          order_id,person_id,session_id,placed_at,is_return
          a,pat,thank you,2024-01-31 12:00:00Z,false
          b,sam,by phone,2024-01-31 12:00:00Z,false
          credit note,sam,,2024-06-01 12:00:00Z,true
          before any sale,pat,,2024-01-15 12:00:00Z,true
    expect:
      format: csv
      rows: |
        order_id,session_id,age_days
        a,just in time,30
        a,same instant,0
        a,thank you,0
        b,by phone,1
        credit note,by phone,1
