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
        data_type: integer
        description: "{{ doc('session_key') }}"
      - name: session_in_day
        data_type: integer
        description: "{{ doc('session_in_day') }}"
      - name: position
        data_type: integer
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
  - name: sessions_are_numbered_within_their_day_and_events_that_add_nothing_are_left_out
    model: int_attribute_events
    given:
      - input: ref('stg_events')
        rows: [{event_key: 1}, {event_key: 2}, {event_key: 3}, {event_key: 4}, {event_key: 5}]
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          event_key,session_key,session_date,may_add_attributes
          1,1,2024-01-01,true
          2,1,2024-01-01,true
          3,1,2024-01-01,false
          4,2,2024-01-02,true
          5,3,2024-01-01,true
    expect:
      format: csv
      rows: |
        event_key,session_in_day
        1,1
        2,1
        4,1
        5,2
