models:
  - name: int_session_events
    description: >
      One row for each event of the sessions that began on the days being built, with its session. Those of bots are
      included. Join `stg_events` on `event_key` for an event's other columns.
    columns:
      - name: session_key
        data_type: bigint
        description: "{{ doc('session_key') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: is_arrival
        data_type: boolean
        description: "{{ doc('is_arrival') }}"
      - name: event_key
        data_type: bigint
        description: "{{ doc('event_key') }}"
      - name: occurred_at
        data_type: timestamptz
        description: "{{ doc('occurred_at') }}"
      - name: event_date
        data_type: date
        description: "{{ doc('event_date') }}"
      - name: type
        data_type: varchar
        description: "{{ doc('event_type') }}"
      - name: is_page_view
        data_type: boolean
        description: "{{ doc('is_page_view') }}"
      - name: subject
        data_type: varchar
        description: "{{ doc('subject') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('event_engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('event_monetary_value') }}"
      - name: lacks_rate
        data_type: boolean
        description: "{{ doc('lacks_rate') }}"
      - name: duration_seconds
        data_type: decimal(18, 4)
        description: "{{ doc('event_duration_seconds') }}"
      - name: may_name_origin
        data_type: boolean
        description: "{{ doc('may_name_origin') }}"
      - name: has_session_id
        data_type: boolean
        description: "{{ doc('has_session_id') }}"
      - name: stream_key
        data_type: bigint
        description: "{{ doc('stream_key') }}"
      - name: position
        data_type: bigint
        description: "{{ doc('position') }}"
      - name: earlier_views
        data_type: bigint
        description: "{{ doc('earlier_views') }}"
      - name: previous_at
        data_type: timestamptz
        description: "{{ doc('previous_at') }}"
      - name: has_new_sequence
        data_type: boolean
        description: "{{ doc('has_new_sequence') }}"
      - name: next_view_at
        data_type: timestamptz
        description: "{{ doc('next_view_at') }}"
      - name: has_new_attributes
        data_type: boolean
        description: "{{ doc('has_new_attributes') }}"

unit_tests:
  - name: the_arrival_ends_with_the_sessions_first_page_view
    model: int_session_events
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,event_date,position,earlier_views,occurred_at,has_new_sequence
          1,2024-01-01,4,3,2024-01-01 09:59:00,false
          1,2024-01-01,5,3,2024-01-01 10:00:00,false
          1,2024-01-01,6,4,2024-01-01 10:00:00,false
          1,2024-01-01,7,4,2024-01-01 10:00:00,true
          1,2024-01-01,8,4,2024-01-01 10:00:01,false
      - input: ref('int_session_spans')
        format: csv
        rows: |
          stream_key,event_date,start_position,end_position,session_key,views_before_session,first_view_at
          1,2024-01-01,4,9,4,3,2024-01-01 10:00:00
    expect:
      format: csv
      rows: |
        position,is_arrival
        4,true
        5,true
        6,true
        7,false
        8,false
