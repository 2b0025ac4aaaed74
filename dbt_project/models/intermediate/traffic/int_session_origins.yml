models:
  - name: int_session_origins
    description: >
      One row for each session that has a referrer, a referring site, a `utm_` tag or an ad's click id, with where its
      visitor came from.
    config:
      meta:
        settings: [own_hosts]
    columns:
      - name: session_key
        data_type: integer
        description: "{{ doc('session_key') }}"
      - name: referring_site
        data_type: varchar
        description: "{{ doc('referring_site') }}"
      - name: traffic_source
        data_type: varchar
        description: "{{ doc('traffic_source') }}"
      - name: traffic_medium
        data_type: varchar
        description: "{{ doc('traffic_medium') }}"
      - name: tagged_campaign
        data_type: varchar
        description: The `utm_campaign` that the visitor arrived with. Null if there is none.
      - name: default_channel
        data_type: varchar
        description: >
          The channel that follows from the referrer, tags and click id by the seeds `origins` and `mediums`, else
          `direct`. It applies unless a channel was sent, or `channel_rules` or `campaigns` gives one.

unit_tests:
  - name: own_hosts_the_sessions_own_pages_and_listed_hosts_never_refer
    model: int_session_origins
    overrides:
      vars:
        settings.own_hosts: [own.example]
    given:
      - input: ref('int_attribute_events')
        format: csv
        rows: |
          session_key,position,is_arrival,page_host,referrer,referring_site,tagged_source,tagged_medium
          1,1,true,,https://www.shop.example/a,,,
          1,2,true,,https://eu.own.example/done,,,
          1,3,true,,https://www.blog.example/post?id=1,,,
          1,4,false,shop.example,,,,
          2,1,true,,,bank.example,,
          3,1,true,,,,own.example,referral
          4,1,true,,,,own.example,email
      - input: ref('origins')
        rows: [{origin: bank.example, channel: none}]
      - &mediums
        input: ref('mediums')
        format: csv
        rows: |
          medium,channel
          referral,referral
          organic,organic
          email*,email
          *_paid,paid
    expect:
      format: csv
      rows: |
        session_key,referring_site,traffic_source,traffic_medium,default_channel
        1,blog.example,,,referral
        2,,,,direct
        3,,,,direct
        4,,own.example,email,email

  - name: the_arrivals_medium_click_id_and_origin_give_the_channel
    description: In session 7 the referring site was sent late. It is kept, and earns nothing.
    model: int_session_origins
    given:
      - input: ref('int_attribute_events')
        format: csv
        rows: |
          session_key,position,is_arrival,referrer,referring_site,tagged_source,tagged_medium,has_paid_click
          1,1,true,https://www.google.co.uk/,,,,false
          2,1,true,https://docs.google.com/,,,,false
          3,1,true,,,mail.google.com,referral,false
          4,1,true,,,google,Organic,true
          5,1,true,,,google,email-paid,false
          6,1,true,,,,flyer,false
          7,2,false,https://google.com/,blog.example,letter,email,true
      - input: ref('origins')
        format: csv
        rows: |
          origin,channel
          google.*,organic
          *.google.*,referral
          mail.,email
      - *mediums
    expect:
      format: csv
      rows: |
        session_key,referring_site,traffic_medium,default_channel
        1,google.co.uk,,organic
        2,docs.google.com,,referral
        3,,referral,email
        4,,cpc,paid
        5,,email-paid,paid
        6,,flyer,other
        7,blog.example,,direct
