models:
  - name: int_session_events
    description: >
      One row for each event of the sessions that began on the days being built, with its session. Those of bots are
      included. Join `stg_events` on `event_key` for an event's other columns, and `int_sessions` on `session_key` for its
      session's.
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
      - name: action_key
        data_type: integer
        description: "{{ doc('action_key') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('event_engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('event_monetary_value') }}"
      - name: lacks_rate
        data_type: boolean
        description: "{{ doc('lacks_rate') }}"
      - name: session_key
        data_type: integer
        description: "{{ doc('session_key') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: position
        data_type: integer
        description: "{{ doc('position') }}"
      - name: view_number
        data_type: integer
        description: "{{ doc('view_number') }}"
      - name: is_arrival
        data_type: boolean
        description: "{{ doc('is_arrival') }}"
      - name: may_add_attributes
        data_type: boolean
        description: "{{ doc('may_add_attributes') }}"
      - name: previous_view_key
        data_type: integer
        description: "{{ doc('previous_view_key') }}"
      - name: seconds_on_page
        data_type: decimal(18, 4)
        description: "{{ doc('seconds_on_page') }}"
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
      - name: subject_key
        data_type: integer
        description: "{{ doc('subject_key') }}"
      - name: subject
        data_type: varchar
        description: "{{ doc('subject') }}"
