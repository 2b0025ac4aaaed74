models:
  - name: int_event_totals
    description: >
      The rows of traffic_daily for the built-in dimensions that are counted by event: pages, goals, outcomes, downloads
      and searches.
    config:
      contract: {enforced: true}
      meta:
        needs: [events]
    columns:
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: dimension
        data_type: varchar
        description: What the sessions are grouped by, such as `page` or `goal`.
      - name: dimension_key
        data_type: varchar
        description: The dimension's value; `(none)` where it is missing.
      - name: visits
        data_type: bigint
        description: The number of sessions that have this key.
      - name: page_views
        data_type: bigint
        description: All page views of those sessions.
      - name: bounces
        data_type: bigint
        description: Sessions with exactly one page view.
      - name: conversions
        data_type: bigint
        description: The goal events of those sessions.
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('monetary_value') }}"
      - name: time_on_site_seconds
        data_type: bigint
        description: "{{ doc('time_on_site_seconds') }}"
      - name: occurrences
        data_type: bigint
        description: The number of events that have this key.

unit_tests:
  - name: a_session_counts_once_under_each_key_that_it_has
    model: int_event_totals
    given:
      - input: ref('int_sessions')
        format: csv
        rows: |
          session_key,is_bot,is_bounce,page_views,channel
          1,false,false,3,paid
          2,false,true,1,
          3,true,true,1,paid
      - input: ref('int_session_events')
        format: csv
        rows: |
          session_key,type,is_page_view,subject_key
          1,page_view,true,1
          1,page_view,true,2
          1,page_view,true,1
          1,goal,false,3
          2,page_view,true,1
          3,page_view,true,1
      - input: ref('int_actions')
        format: csv
        rows: |
          action_key,type,is_page_view,page,name
          1,page_view,true,/a,
          2,page_view,true,/b,
          3,goal,false,/a,Signup
    expect:
      format: csv
      rows: |
        dimension,dimension_key,visits,page_views,bounces,occurrences
        page,/a,2,4,1,3
        page,/b,1,3,0,1
        goal,Signup,1,3,0,1
