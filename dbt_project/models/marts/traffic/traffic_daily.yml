models:
  - name: traffic_daily
    description: >
      One row for each day, site, dimension and key. The measures are those of all sessions that have the key, each
      session once.
    config:
      contract: {enforced: true}
      meta:
        settings: [timezone, traffic.dimensions]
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
        description: What the sessions are grouped by, such as `total`, `channel` or `page`.
      - name: dimension_key
        data_type: varchar
        description: The dimension's value; `(none)` where it is missing, and `all` for the total.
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
        description: "How often the key occurred: events for an event dimension, else sessions."

unit_tests:
  - name: sessions_count_under_each_dimension_and_once_under_each_key_of_their_events
    model: traffic_daily
    overrides:
      vars:
        settings.traffic.dimensions: {video: {level: event, key: name, where: "type = 'play'"}}
    given:
      - input: ref('fct_sessions')
        format: csv
        rows: |
          session_id,session_date,visitor_id,started_at,ended_at,is_bounce,page_views,channel
          1,2024-01-01,a,2024-01-01 23:50:00,2024-01-02 00:10:00,false,3,paid
          2,2024-01-01,a,2024-01-01 10:00:00,2024-01-01 10:00:00,true,1,
      - input: ref('int_event_totals')
        format: csv
        rows: |
          dimension,dimension_key,visits,page_views,bounces,occurrences
          page,/a,2,4,1,3
      - input: ref('stg_events')
        format: csv
        rows: |
          visitor_id,occurred_at,type,name
          a,2024-01-01 23:50:00,play,intro
          a,2024-01-02 00:10:00,play,intro
          a,2024-01-01 10:00:00,page_view,intro
          bot,2024-01-01 10:00:00,play,intro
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
        video,intro,1,3,0,2
