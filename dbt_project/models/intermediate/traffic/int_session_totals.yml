models:
  - name: int_session_totals
    description: One row for each session, with the counts and sums of its events.
    columns:
      - name: session_key
        data_type: integer
        description: "{{ doc('session_key') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: ended_at
        data_type: timestamptz
        description: "{{ doc('ended_at') }}"
      - name: events
        data_type: bigint
        description: "{{ doc('events') }}"
      - name: page_views
        data_type: bigint
        description: "{{ doc('page_views') }}"
      - name: conversions
        data_type: bigint
        description: "{{ doc('conversions') }}"
      - name: searches
        data_type: bigint
        description: "{{ doc('searches') }}"
      - name: cart_type
        data_type: varchar
        description: "{{ doc('cart_type') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('monetary_value') }}"
      - name: amounts_without_rate
        data_type: bigint
        description: "{{ doc('amounts_without_rate') }}"
      - name: time_on_site_seconds
        data_type: bigint
        description: "{{ doc('time_on_site_seconds') }}"
      - name: entry_page
        data_type: varchar
        description: "{{ doc('entry_page') }}"
      - name: exit_page
        data_type: varchar
        description: "{{ doc('exit_page') }}"

unit_tests:
  - name: a_session_adds_up_its_events_and_enters_and_leaves_by_a_page_view
    model: int_session_totals
    given:
      - input: ref('int_session_events')
        format: csv
        rows: |
          session_key,position,type,is_page_view,subject,engagement_value,seconds_on_page
          1,1,page_view,true,/a,0,5
          1,2,page_view,true,/b,0,60
          1,3,page_view,true,/c,0,30
          1,4,goal,false,/d,7,0
    expect:
      format: csv
      rows: |
        session_key,events,page_views,conversions,engagement_value,time_on_site_seconds,entry_page,exit_page
        1,4,3,1,7,95,/a,/c

  - name: a_cart_is_abandoned_unless_the_session_has_an_order
    model: int_session_totals
    given:
      - input: ref('int_session_events')
        format: csv
        rows: |
          session_key,type,subject
          1,search,purchase
          2,add_to_cart,
          3,add_to_cart,
          3,outcome,
          4,goal,Order Completed
          5,goal,Checkout
          5,Product Added,
    expect:
      format: csv
      rows: |
        session_key,searches,cart_type
        1,1,browsed
        2,0,abandoned
        3,0,converted
        4,0,converted
        5,0,abandoned
