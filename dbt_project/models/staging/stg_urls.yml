models:
  - name: stg_urls
    description: >
      One row for each distinct `page` that the events in `stg_events` were sent with, and what is read from it.
    config:
      meta:
        settings: [timezone, traffic.session_timeout_minutes, traffic.tracking_parameters]
    columns:
      - name: url
        data_type: varchar
        description: The page's URL or path, as it was sent.
      - name: page
        data_type: varchar
        description: "{{ doc('page') }}"
      - name: page_host
        data_type: varchar
        description: "{{ doc('page_host') }}"
      - name: tagged_source
        data_type: varchar
        description: >
          The URL's `utm_source` or Matomo's equivalent. Without one, the source that the seed `url_parameters` gives a
          parameter in it, else null.
      - name: tagged_medium
        data_type: varchar
        description: The URL's `utm_medium` or Matomo's equivalent. Null if it has none.
      - name: tagged_campaign
        data_type: varchar
        description: The URL's `utm_campaign` or Matomo's equivalent. Null if it has none.
      - name: has_paid_click
        data_type: boolean
        description: "{{ doc('has_paid_click') }}"

unit_tests:
  - name: a_page_loses_its_spelling_its_anchor_and_what_is_tracking_or_private
    model: stg_urls
    given:
      - input: source('collection', 'events')
        format: csv
        rows: |
          page
          /shop?utm_source=x&colour=red&gclid=1&size=2#reviews
          /reset?Email=a%40example.com&access_token=t&password=p
          https://me:secret@example.com/a?to=a@example.com&page=2
          /plain
          /plain
          http://www.Example.com:80/caf%C3%A9%2Fbar/#/cart/
          /go?next=/a?gclid=1&gclid=2#/b/c&gclid=3
    expect:
      rows:
        - {page: "/shop?colour=red&size=2", page_host: null}
        - {page: /reset, page_host: null}
        - {page: "https://example.com/a?to=(email)&page=2", page_host: example.com}
        - {page: /plain, page_host: null}
        - {page: "https://example.com/café%2Fbar#/cart", page_host: example.com}
        - {page: "/go?next=/a?gclid=1#/b/c&gclid=3", page_host: null}

  - name: tags_and_click_ids_are_read_from_the_page
    model: stg_urls
    given:
      - input: source('collection', 'events')
        format: csv
        rows: |
          page
          /1?utm_source=news&utm_medium=email&utm_campaign=spring+sale
          /2?gclid=abc
          /3?fbclid=abc
          /4?pk_source=old&utm_source=new&mtm_medium=sms&pk_cpn=May
          /5?mc_eid=1?utm_source=glued&fbclid=abc
          /6&utm_campaign=why?not&gclid=abc
    expect:
      format: csv
      rows: |
        page,tagged_source,tagged_medium,tagged_campaign,has_paid_click
        /1,news,email,spring sale,false
        /2,,,,true
        /3,facebook,,,false
        /4,new,sms,May,false
        /5,glued,,,false
        /6&utm_campaign=why?not,,,why?not,true
