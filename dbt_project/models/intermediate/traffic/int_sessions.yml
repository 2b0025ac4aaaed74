models:
  - name: int_sessions
    description: >
      One row for each session, bots included, with missing attributes derived. Dimensions and path filters read these
      columns.

unit_tests:
  - name: the_channel_is_the_one_sent_then_a_rule_then_the_campaigns_then_a_default
    model: int_sessions
    given:
      - input: ref('int_session_totals')
        format: csv
        rows: |
          session_key
          1
          2
          3
          4
          5
      - input: ref('int_session_attributes')
        format: csv
        rows: |
          session_key,channel,campaign
          1,sent,
          2,,flyer
          3,,flyer
          4,,
          5,,
      - input: ref('int_session_origins')
        format: csv
        rows: |
          session_key,traffic_source,traffic_medium,default_channel
          1,partner,,referral
          2,partner,cpc,paid
          3,,cpc,paid
          4,,cpc,paid
      - {input: "source('collection', 'labels')", rows: []}
      - input: source('collection', 'channel_rules')
        format: csv
        rows: |
          _row_id,source,medium,channel
          1,partner,,first rule
          2,partner,cpc,second rule
      - {input: "source('collection', 'first_events')", rows: []}
      - input: source('collection', 'campaigns')
        format: csv
        rows: |
          campaign,campaign_group,channel
          flyer,Offline,print
    expect:
      format: csv
      rows: |
        session_key,channel,campaign_group
        1,sent,
        2,first rule,Offline
        3,print,Offline
        4,paid,
        5,direct,

  - name: the_user_agent_gives_device_browser_and_os_and_marks_bots
    model: int_sessions
    given:
      - input: ref('int_session_totals')
        format: csv
        rows: |
          session_key
          1
          2
          3
          4
          5
      - input: ref('int_session_attributes')
        format: csv
        rows: |
          session_key,user_agent
          1,Mozilla/5.0 (Windows NT 10.0) Chrome/120.0 Safari/537.36 Edg/120.0
          2,Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Mobile/15E148 Safari/604.1
          3,Mozilla/5.0 (Linux; Android 13; SM-X700) Chrome/120.0 Safari/537.36
          4,Mozilla/5.0 (compatible; bingbot/2.0)
          5,Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile Safari/537.36
      - {input: "ref('int_session_origins')", rows: []}
      - {input: "source('collection', 'labels')", rows: []}
      - {input: "source('collection', 'channel_rules')", rows: []}
      - {input: "source('collection', 'first_events')", rows: []}
      - {input: "source('collection', 'campaigns')", rows: []}
    expect:
      format: csv
      rows: |
        session_key,device,browser,os,is_bot
        1,desktop,Edge,Windows,false
        2,mobile,Safari,iOS,false
        3,tablet,Chrome,Android,false
        4,,bingbot,,true
        5,mobile,Chrome,Android,false

  - name: a_visitor_returns_after_their_first_event_or_when_the_session_number_says_so
    model: int_sessions
    given:
      - input: ref('int_session_totals')
        format: csv
        rows: |
          session_key,started_at,page_views
          1,2024-01-01 10:00:00,1
          2,2024-01-02 10:00:00,2
          3,2024-01-01 10:00:00,0
      - input: ref('int_session_attributes')
        format: csv
        rows: |
          session_key,visitor_id,session_number
          1,a,
          2,a,
          3,b,4
      - {input: "ref('int_session_origins')", rows: []}
      - {input: "source('collection', 'labels')", rows: []}
      - {input: "source('collection', 'channel_rules')", rows: []}
      - input: source('collection', 'first_events')
        format: csv
        rows: |
          visitor_id,occurred_at
          a,2024-01-02 10:00:00
          a,2024-01-01 10:00:00
          b,2024-01-01 10:00:00
      - {input: "source('collection', 'campaigns')", rows: []}
    expect:
      format: csv
      rows: |
        session_key,visitor_type,is_bounce
        1,new,true
        2,returning,false
        3,returning,false
