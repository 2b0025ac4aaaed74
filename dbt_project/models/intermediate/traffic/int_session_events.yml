models:
  - name: int_session_events
    description: >
      One row for each event of the sessions that began on the days being built, with its session. Those of bots are
      included. Join `stg_events` on `event_key` for an event's other columns.
    columns:
      - name: event_key
        data_type: bigint
        description: "{{ doc('event_key') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: event_id
        data_type: varchar
        description: "{{ doc('event_id') }}"
      - name: occurred_at
        data_type: timestamptz
        description: "{{ doc('occurred_at') }}"
      - name: type
        data_type: varchar
        description: "{{ doc('event_type') }}"
      - name: is_page_view
        data_type: boolean
        description: "{{ doc('is_page_view') }}"
      - name: page
        data_type: varchar
        description: "{{ doc('page') }}"
      - name: name
        data_type: varchar
        description: "{{ doc('event_name') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('event_engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('event_monetary_value') }}"
      - name: unconverted
        data_type: struct(amount decimal(18, 4), currency varchar, source varchar)
        description: "{{ doc('unconverted') }}"
      - name: may_name_origin
        data_type: boolean
        description: "{{ doc('may_name_origin') }}"
      - name: session_key
        data_type: bigint
        description: "{{ doc('session_key') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: session_uuid
        data_type: uuid
        description: "{{ doc('session_uuid') }}"
      - name: position
        data_type: bigint
        description: "{{ doc('position') }}"
      - name: view_number
        data_type: bigint
        description: "{{ doc('view_number') }}"
      - name: has_new_attributes
        data_type: boolean
        description: "{{ doc('has_new_attributes') }}"
      - name: is_arrival
        data_type: boolean
        description: "{{ doc('is_arrival') }}"
      - name: previous_page
        data_type: varchar
        description: "{{ doc('previous_page') }}"
      - name: seconds_on_page
        data_type: decimal(18, 4)
        description: "{{ doc('seconds_on_page') }}"
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: subject
        data_type: varchar
        description: "{{ doc('subject') }}"
