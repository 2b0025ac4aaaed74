models:
  - name: int_session_totals
    description: One row for each session, with the counts and sums of its events.
    columns:
      - name: session_key
        data_type: bigint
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
      - name: _first_position
        data_type: bigint
        description: The `position` of the session's first event.
      - name: earlier_views
        data_type: bigint
        description: "{{ doc('views_before_session') }}"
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
  - name: time_on_site_takes_sent_durations_then_the_next_view_then_the_last_event
    description: 5 s as sent, 60 s to the next view, and 30 s to the goal. The view at 15:00 is in another session.
    model: int_session_totals
    given:
      - input: ref('int_session_events')
        format: csv
        rows: |
          session_key,position,type,is_page_view,subject,engagement_value,occurred_at,next_view_at,duration_seconds
          1,1,page_view,true,/a,0,2024-01-01 10:00:00,2024-01-01 10:01:00,5
          1,2,page_view,true,/b,0,2024-01-01 10:01:00,2024-01-01 10:02:00,
          1,3,page_view,true,/c,0,2024-01-01 10:02:00,2024-01-01 15:00:00,
          1,4,goal,false,/d,7,2024-01-01 10:02:30,2024-01-01 15:00:00,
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
