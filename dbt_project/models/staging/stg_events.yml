models:
  - name: stg_events
    description: >
      One row for each web event, those of bots included, with its page in one spelling, its name and value filled in
      from `labels` and `goals`, and its amount converted. Any columns of your own follow as text. While some days are
      being built, it holds only the events on and near those days.
    config:
      meta:
        settings: [timezone, traffic.session_timeout_minutes]
    columns:
      - name: event_key
        data_type: bigint
        description: "{{ doc('event_key') }}"
      - name: event_id
        data_type: varchar
        description: "{{ doc('event_id') }}"
      - name: occurred_at
        data_type: timestamptz
        description: "{{ doc('occurred_at') }}"
      - name: sequence
        data_type: bigint
        description: "{{ doc('sequence') }}"
      - name: tie_break
        data_type: ubigint
        description: >
          A hash of the event's content, which puts events with the same time and no id in a fixed order. Null if there
          is an `event_id`.
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('event_contact_id') }}"
      - name: contact_lookup
        data_type: varchar
        description: "{{ doc('contact_lookup') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('event_session_id') }}"
      - name: session_number
        data_type: bigint
        description: "{{ doc('event_session_number') }}"
      - name: type
        data_type: varchar
        description: "{{ doc('event_type') }}"
      - name: is_page_view
        data_type: boolean
        description: "{{ doc('is_page_view') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('event_site') }}"
      - name: page
        data_type: varchar
        description: "{{ doc('page') }}"
      - name: page_host
        data_type: varchar
        description: "{{ doc('page_host') }}"
      - name: name
        data_type: varchar
        description: "{{ doc('event_name') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('event_engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('event_monetary_value') }}"
      - name: lacks_rate
        data_type: boolean
        description: "{{ doc('lacks_rate') }}"
      - name: unconverted
        data_type: struct(amount decimal(18, 4), currency varchar, source varchar)
        description: "{{ doc('unconverted') }}"
      - name: duration_seconds
        data_type: decimal(18, 4)
        description: "{{ doc('event_duration_seconds') }}"
      - name: referrer
        data_type: varchar
        description: "{{ doc('referrer') }}"
      - name: referring_site
        data_type: varchar
        description: "{{ doc('event_referring_site') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('event_channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('event_campaign') }}"
      - name: tagged_source
        data_type: varchar
        description: "{{ doc('tagged_source') }}"
      - name: tagged_medium
        data_type: varchar
        description: "{{ doc('tagged_medium') }}"
      - name: tagged_campaign
        data_type: varchar
        description: "{{ doc('tagged_campaign') }}"
      - name: has_paid_click
        data_type: boolean
        description: "{{ doc('has_paid_click') }}"
      - name: may_name_origin
        data_type: boolean
        description: "{{ doc('may_name_origin') }}"
      - name: country
        data_type: varchar
        description: "{{ doc('event_country') }}"
      - name: region
        data_type: varchar
        description: "{{ doc('event_region') }}"
      - name: city
        data_type: varchar
        description: "{{ doc('event_city') }}"
      - name: device
        data_type: varchar
        description: "{{ doc('event_device') }}"
      - name: browser
        data_type: varchar
        description: "{{ doc('event_browser') }}"
      - name: os
        data_type: varchar
        description: "{{ doc('event_os') }}"
      - name: language
        data_type: varchar
        description: "{{ doc('event_language') }}"
      - name: user_agent
        data_type: varchar
        description: "{{ doc('event_user_agent') }}"
      - name: order_id
        data_type: varchar
        description: "{{ doc('event_order_id') }}"
      - name: experience_id
        data_type: varchar
        description: "{{ doc('event_experience_id') }}"
      - name: variant
        data_type: varchar
        description: "{{ doc('variant') }}"

unit_tests:
  - name: a_goal_without_a_value_takes_it_from_goals_by_its_label
    model: stg_events
    given:
      - input: source('collection', 'events')
        format: csv
        rows: |
          _row_id,type,name,engagement_value
          1,goal,Signup,
          2,goal,Signup,3
          3,Goal,{AB-12},
          4,,Signup,
      - input: source('collection', 'labels')
        format: csv
        rows: |
          id,label
          ab-12,Signup
      - input: source('collection', 'goals')
        format: csv
        rows: |
          name,engagement_value
          Signup,10
      - {input: "source('collection', 'exchange_rates')", rows: []}
      - {input: "ref('stg_urls')", rows: []}
    expect:
      format: csv
      rows: |
        event_key,type,name,engagement_value
        1,goal,Signup,10
        2,goal,Signup,3
        3,goal,Signup,10
        4,page_view,Signup,0

  - name: an_amount_is_converted_at_the_rate_of_its_day_or_waits
    model: stg_events
    overrides:
      vars:
        event_money.carried: [EUR, USD]
        event_money.report: EUR
    given:
      - input: source('collection', 'events')
        format: csv
        rows: |
          _row_id,occurred_at,monetary_value,currency
          1,2024-01-31 10:00:00,10,EUR
          2,2024-01-31 10:00:00,10,USD
          3,2024-02-01 10:00:00,10,USD
          4,2023-12-31 10:00:00,10,USD
      - {input: "source('collection', 'labels')", rows: []}
      - {input: "source('collection', 'goals')", rows: []}
      - input: source('collection', 'exchange_rates')
        format: csv
        rows: |
          valid_from,currency,rate
          2024-01-01,USD,0.9
          2024-02-01,USD,0.8
      - {input: "ref('stg_urls')", rows: []}
    expect:
      format: csv
      rows: |
        event_key,monetary_value,lacks_rate
        1,10,false
        2,9,false
        3,8,false
        4,,true
