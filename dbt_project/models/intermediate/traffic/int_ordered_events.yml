models:
  - name: int_ordered_events
    description: >
      One row for each event, numbered in order within its stream. A stream is the events of one visitor that were sent
      with the same session id, or with none. Sessions are cut from the streams.
    config:
      meta:
        settings: [timezone]
    columns:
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
  - name: events_are_ordered_by_time_then_sequence_then_id
    model: int_ordered_events
    given:
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,occurred_at,sequence,event_id
          1,v,2024-01-01 10:00:01,1,a
          2,v,2024-01-01 10:00:00,2,c
          3,v,2024-01-01 10:00:00,2,b
          4,v,2024-01-01 10:00:00,1,d
    expect:
      format: csv
      rows: |
        event_key,position
        4,1
        3,2
        2,3
        1,4

  - name: each_event_knows_how_many_views_came_before_it_in_its_own_stream
    model: int_ordered_events
    given:
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,occurred_at,is_page_view
          1,v,2024-01-01 10:00:00,false
          2,v,2024-01-01 10:00:01,true
          3,v,2024-01-01 10:00:02,false
          4,v,2024-01-01 10:00:03,true
          5,w,2024-01-01 10:00:04,true
    expect:
      format: csv
      rows: |
        event_key,earlier_views
        1,0
        2,0
        3,1
        4,1
        5,0
