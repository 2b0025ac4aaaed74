models:
  - name: int_attribute_events
    description: >
      One row for each event that a session's attributes, such as its country or channel, can come from: its first
      event, those whose attributes differ from the event before, and those at its start that may tell where the visitor
      came from. Any columns of your own follow.
    columns:
      - name: event_key
        data_type: bigint
        description: "{{ doc('event_key') }}"
      - name: session_key
        data_type: bigint
        description: "{{ doc('session_key') }}"
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: position
        data_type: bigint
        description: "{{ doc('position') }}"
      - name: is_arrival
        data_type: boolean
        description: "{{ doc('is_arrival') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: source_session_id
        data_type: varchar
        description: "{{ doc('event_session_id') }}"
      - name: page_host
        data_type: varchar
        description: "{{ doc('page_host') }}"
      - name: referrer
        data_type: varchar
        description: "{{ doc('referrer') }}"
      - name: referring_site
        data_type: varchar
        description: "{{ doc('event_referring_site') }}"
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
      - name: contact_id
        data_type: varchar
        description: "{{ doc('event_contact_id') }}"
      - name: contact_lookup
        data_type: varchar
        description: "{{ doc('contact_lookup') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('event_site') }}"
      - name: session_number
        data_type: bigint
        description: "{{ doc('event_session_number') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('event_channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('event_campaign') }}"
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

unit_tests:
  - name: an_event_is_left_out_if_it_can_say_nothing_new
    model: int_attribute_events
    given:
      - input: ref('stg_events')
        rows: [{event_key: 1}, {event_key: 2}, {event_key: 3}, {event_key: 4}]
      - input: ref('int_session_events')
        format: csv
        rows: |
          event_key,session_key,position,has_new_attributes,is_arrival,may_name_origin
          1,1,1,false,true,false
          2,1,2,false,true,true
          3,1,3,false,false,true
          4,1,4,true,false,false
    expect:
      format: csv
      rows: |
        event_key,is_arrival
        1,true
        2,true
        4,false
