models:
  - name: int_session_events
    description: >
      One row for each event of the sessions in scope, with its session. The arrival is a session's first page view and
      the events that neither their time nor their sequence puts after it.

unit_tests:
  - name: the_arrival_ends_with_the_sessions_first_page_view
    model: int_session_events
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,event_date,position,earlier_views,occurred_at,has_new_sequence
          1,2024-01-01,4,3,2024-01-01 09:59:00,false
          1,2024-01-01,5,3,2024-01-01 10:00:00,false
          1,2024-01-01,6,4,2024-01-01 10:00:00,false
          1,2024-01-01,7,4,2024-01-01 10:00:00,true
          1,2024-01-01,8,4,2024-01-01 10:00:01,false
      - input: ref('int_session_spans')
        format: csv
        rows: |
          stream_key,event_date,start_position,end_position,session_key,views_before_session,first_view_at
          1,2024-01-01,4,9,4,3,2024-01-01 10:00:00
    expect:
      format: csv
      rows: |
        position,is_arrival
        4,true
        5,true
        6,true
        7,false
        8,false
