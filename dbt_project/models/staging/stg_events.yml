models:
  - name: stg_events
    description: >
      One row for each event, with its page named, its name and value filled in from reference data, and its amount
      converted. Sent columns follow.

unit_tests:
  - name: a_page_loses_its_spelling_its_anchor_and_what_is_tracking_or_private
    model: stg_events
    given:
      - input: source('collection', 'events')
        format: csv
        rows: |
          _row_id,page
          1,/shop?utm_source=x&colour=red&gclid=1&size=2#reviews
          2,/reset?Email=a%40example.com&access_token=t&password=p
          3,https://me:secret@example.com/a?to=a@example.com&page=2
          4,/plain
          5,
          6,http://www.Example.com:80/caf%C3%A9%2Fbar/#/cart/
      - {input: "source('collection', 'labels')", rows: []}
      - {input: "source('collection', 'goals')", rows: []}
      - {input: "source('collection', 'exchange_rates')", rows: []}
    expect:
      rows:
        - {event_key: 1, page: "/shop?colour=red&size=2"}
        - {event_key: 2, page: /reset}
        - {event_key: 3, page: "https://example.com/a?to=(email)&page=2"}
        - {event_key: 4, page: /plain}
        - {event_key: 5, page: null}
        - {event_key: 6, page: "https://example.com/café%2Fbar#/cart"}

  - name: tags_and_click_ids_are_read_from_the_page
    model: stg_events
    given:
      - input: source('collection', 'events')
        format: csv
        rows: |
          _row_id,page
          1,/?utm_source=news&utm_medium=email&utm_campaign=spring+sale
          2,/?gclid=abc
          3,/?fbclid=abc
          4,/?pk_source=old&utm_source=new&mtm_medium=sms&pk_cpn=May
      - {input: "source('collection', 'labels')", rows: []}
      - {input: "source('collection', 'goals')", rows: []}
      - {input: "source('collection', 'exchange_rates')", rows: []}
    expect:
      format: csv
      rows: |
        event_key,tagged_source,tagged_medium,tagged_campaign,has_paid_click
        1,news,email,spring sale,false
        2,,,,true
        3,facebook,,,false
        4,new,sms,May,false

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
    expect:
      format: csv
      rows: |
        event_key,monetary_value,lacks_rate
        1,10,false
        2,9,false
        3,8,false
        4,,true
