models:
  - name: int_sessions
    description: >
      One row for each session that began on the days being built, those of bots included, with the attributes that were
      not sent derived. `fct_sessions` and `bot_sessions` are its two parts. Any columns of your own follow.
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
      - name: session_in_day
        data_type: integer
        description: "{{ doc('session_in_day') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('source_session_id') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('session_contact_id') }}"
      - name: contact_lookup
        data_type: varchar
        description: "{{ doc('contact_lookup') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: session_number
        data_type: bigint
        description: "{{ doc('session_number') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('campaign') }}"
      - name: country
        data_type: varchar
        description: "{{ doc('country') }}"
      - name: region
        data_type: varchar
        description: "{{ doc('region') }}"
      - name: city
        data_type: varchar
        description: "{{ doc('city') }}"
      - name: device
        data_type: varchar
        description: "{{ doc('device') }}"
      - name: browser
        data_type: varchar
        description: "{{ doc('browser') }}"
      - name: os
        data_type: varchar
        description: "{{ doc('os') }}"
      - name: language
        data_type: varchar
        description: "{{ doc('language') }}"
      - name: user_agent
        data_type: varchar
        description: "{{ doc('user_agent') }}"
      - name: referring_site
        data_type: varchar
        description: "{{ doc('referring_site') }}"
      - name: traffic_source
        data_type: varchar
        description: "{{ doc('traffic_source') }}"
      - name: traffic_medium
        data_type: varchar
        description: "{{ doc('traffic_medium') }}"
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: is_bounce
        data_type: boolean
        description: "{{ doc('is_bounce') }}"
      - name: is_channel_sent
        data_type: boolean
        description: "{{ doc('is_channel_sent') }}"
      - name: campaign_group
        data_type: varchar
        description: "{{ doc('campaign_group') }}"
      - name: visitor_type
        data_type: varchar
        description: "{{ doc('visitor_type') }}"
      - name: is_bot
        data_type: boolean
        description: True if the user agent is that of a crawler or another program. False without a user agent.

unit_tests:
  - name: the_channel_is_the_one_sent_then_a_rule_then_the_campaigns_then_a_default
    model: int_sessions
    given:
      - {input: "ref('int_attribute_events')", rows: []}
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

  - name: a_rule_with_only_empty_cells_matches_a_direct_visit
    model: int_sessions
    given:
      - {input: "ref('int_attribute_events')", rows: []}
      - {input: "ref('int_session_totals')", rows: [{session_key: 1}]}
      - {input: "ref('int_session_attributes')", rows: [{session_key: 1}]}
      - {input: "ref('int_session_origins')", rows: []}
      - {input: "source('collection', 'labels')", rows: []}
      - {input: "source('collection', 'channel_rules')", rows: [{_row_id: 1, channel: rest}]}
      - {input: "source('collection', 'first_events')", rows: []}
      - {input: "source('collection', 'campaigns')", rows: []}
    expect:
      rows: [{session_key: 1, channel: rest}]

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
        rows: &agents |
          session_key,user_agent
          1,Mozilla/5.0 (Windows NT 10.0) Chrome/120.0 Safari/537.36 Edg/120.0
          2,Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Mobile/15E148 Safari/604.1
          3,Mozilla/5.0 (Linux; Android 13; SM-X700) Chrome/120.0 Safari/537.36
          4,Mozilla/5.0 (compatible; bingbot/2.0)
          5,Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile Safari/537.36
      - {input: "ref('int_attribute_events')", format: csv, rows: *agents}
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
      - {input: "ref('int_attribute_events')", rows: [{visitor_id: a}, {visitor_id: b}]}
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
