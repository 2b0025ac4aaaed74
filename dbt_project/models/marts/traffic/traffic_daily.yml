models:
  - name: traffic_daily
    description: >
      One row for each day, site, dimension and key. The measures are those of all sessions that have the key, each
      session once.
    config:
      contract: {enforced: true}
    columns:
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: dimension
        data_type: varchar
        description: Such as `total`, `channel` or `page`.
      - name: dimension_key
        data_type: varchar
        description: The dimension's value; `(none)` where it is missing, and `all` for the total.
      - name: visits
        data_type: bigint
        description: Sessions.
      - name: page_views
        data_type: bigint
        description: Page views.
      - name: bounces
        data_type: bigint
        description: Sessions with exactly one page view.
      - name: conversions
        data_type: bigint
        description: Goal events.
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
        description: "How often the key occurred: events for an event dimension, else sessions."

unit_tests:
  - name: a_session_counts_once_under_each_key_that_it_has
    model: traffic_daily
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
          session_key,type,is_page_view,subject
          1,page_view,true,/a
          1,page_view,true,/b
          1,page_view,true,/a
          1,goal,false,Signup
          2,page_view,true,/a
          3,page_view,true,/a
      - {input: "ref('stg_events')", rows: []}
    expect:
      format: csv
      rows: |
        dimension,dimension_key,visits,page_views,bounces,occurrences
        total,all,2,4,1,2
        channel,paid,1,3,0,1
        channel,(none),1,1,1,1
        campaign,(none),2,4,1,2
        campaign_group,(none),2,4,1,2
        referring_site,(none),2,4,1,2
        country,(none),2,4,1,2
        region,(none),2,4,1,2
        city,(none),2,4,1,2
        device,(none),2,4,1,2
        browser,(none),2,4,1,2
        os,(none),2,4,1,2
        language,(none),2,4,1,2
        entry_page,(none),2,4,1,2
        exit_page,(none),2,4,1,2
        visitor_type,(none),2,4,1,2
        page,/a,2,4,1,3
        page,/b,1,3,0,1
        goal,Signup,1,3,0,1
