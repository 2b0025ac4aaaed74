models:
  - name: int_session_attributes
    description: >
      One row for each session, with each attribute from its first event that has one. Nothing is derived yet. Any
      columns of your own follow.
    columns:
      - name: session_key
        data_type: integer
        description: "{{ doc('session_key') }}"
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
        description: "{{ doc('first_sent') }}"
      - name: session_number
        data_type: bigint
        description: "{{ doc('session_number') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('first_sent') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('first_sent') }}"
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
        description: "{{ doc('first_sent') }}"
      - name: browser
        data_type: varchar
        description: "{{ doc('first_sent') }}"
      - name: os
        data_type: varchar
        description: "{{ doc('first_sent') }}"
      - name: language
        data_type: varchar
        description: "{{ doc('language') }}"
      - name: user_agent
        data_type: varchar
        description: "{{ doc('user_agent') }}"

unit_tests:
  - name: an_attribute_comes_from_the_first_event_that_has_one
    model: int_session_attributes
    given:
      - input: ref('int_attribute_events')
        format: csv
        rows: |
          event_key,session_key,position,country,contact_id
          1,1,1,DE,
          2,1,2,FR,c1
          3,1,3,FR,c2
    expect:
      format: csv
      rows: |
        session_key,country,contact_id
        1,DE,c1
