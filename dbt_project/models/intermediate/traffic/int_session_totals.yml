models:
  - name: int_session_totals
    description: One row for each session, with what its events add up to.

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
