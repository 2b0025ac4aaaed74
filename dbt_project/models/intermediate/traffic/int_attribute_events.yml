models:
  - name: int_attribute_events
    description: >
      The events that a session's attributes can come from: its first, those that differ from the one before, and
      those of its arrival that may name an origin.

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
      - input: ref('int_session_spans')
        rows: [{session_key: 1, start_position: 1}]
    expect:
      format: csv
      rows: |
        event_key,is_arrival
        1,true
        2,true
        4,false
