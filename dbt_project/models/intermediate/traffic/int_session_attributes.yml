models:
  - name: int_session_attributes
    description: One row for each session, with each attribute from the first event that has one.

unit_tests:
  - name: an_attribute_comes_from_the_first_event_that_has_one
    model: int_session_attributes
    given:
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,country,contact_id
          1,DE,
          2,FR,c1
          3,FR,c2
      - input: ref('int_session_events')
        format: csv
        rows: |
          event_key,session_key,position,has_new_attributes
          1,1,1,false
          2,1,2,true
          3,1,3,true
      - input: ref('int_session_spans')
        format: csv
        rows: |
          session_key,start_position
          1,1
    expect:
      format: csv
      rows: |
        session_key,country,contact_id
        1,DE,c1

  - name: own_hosts_and_hosts_of_the_sessions_pages_do_not_refer
    model: int_session_attributes
    overrides:
      vars:
        settings.own_hosts: [pay.example]
    given:
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,page_host,referrer
          1,,https://www.shop.example/a
          2,shop.example,https://eu.pay.example/done
          3,,https://www.blog.example/post?id=1
          4,shop.example,https://shop.example/
      - input: ref('int_session_events')
        format: csv
        rows: |
          event_key,session_key,position,has_new_attributes
          1,1,1,true
          2,1,2,true
          3,1,3,true
          4,4,1,true
      - input: ref('int_session_spans')
        format: csv
        rows: |
          session_key,start_position
          1,1
          4,1
    expect:
      format: csv
      rows: |
        session_key,referring_site
        1,blog.example
        4,
