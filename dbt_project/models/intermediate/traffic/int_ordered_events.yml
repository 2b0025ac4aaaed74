models:
  - name: int_ordered_events
    description: >
      One row for each event of the sessions that began on the days being built, with its place in its session. The
      rules for where a session begins and ends are in this model. Any columns of your own follow, with the prefix `own_`.
    config:
      meta:
        settings: [timezone, traffic.session_timeout_minutes]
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

unit_tests:
  - name: events_are_ordered_by_time_then_sequence_then_id_for_each_visitor_and_sent_session
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,source_session_id,occurred_at,sequence,event_id
          1,v,,2024-01-01 10:00:01,1,a
          2,v,,2024-01-01 10:00:00,2,c
          3,v,,2024-01-01 10:00:00,2,b
          4,v,,2024-01-01 10:00:00,1,d
          5,v,s,2024-01-01 10:00:02,7,e
          6,w,,2024-01-01 10:00:03,8,f
    expect:
      format: csv
      rows: |
        event_key,position
        4,1
        3,2
        2,3
        1,4
        5,1
        6,1

  - name: a_gap_of_over_30_minutes_starts_a_session
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,source_session_id,occurred_at
          1,v,,2024-01-01 10:00:00
          2,v,,2024-01-01 10:30:00
          3,v,,2024-01-01 11:00:01
    expect:
      format: csv
      rows: |
        event_key,session_key,session_date
        1,1,2024-01-01
        2,1,2024-01-01
        3,2,2024-01-01

  - name: a_session_crosses_midnight_and_belongs_to_its_first_day
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,source_session_id,occurred_at
          1,v,,2024-01-01 23:50:00
          2,v,,2024-01-02 00:10:00
    expect:
      format: csv
      rows: |
        event_key,session_key,session_date
        1,1,2024-01-01
        2,1,2024-01-01

  - name: a_session_that_has_run_for_over_12_hours_ends_at_midnight
    model: int_ordered_events
    overrides:
      vars:
        settings.traffic.session_timeout_minutes: 720
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,source_session_id,occurred_at
          1,v,,2024-01-01 11:59:00
          2,v,,2024-01-01 23:50:00
          3,v,,2024-01-02 00:10:00
    expect:
      format: csv
      rows: |
        event_key,session_key,session_date
        1,1,2024-01-01
        2,1,2024-01-01
        3,2,2024-01-02

  - name: a_sent_id_survives_gaps_and_crosses_one_midnight_at_most
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,source_session_id,occurred_at
          1,v,s,2024-01-01 13:00:00
          2,v,s,2024-01-01 20:00:00
          3,v,s,2024-01-02 09:00:00
          4,v,s,2024-01-02 23:50:00
          5,v,s,2024-01-03 00:10:00
    expect:
      format: csv
      rows: |
        event_key,session_key,session_date
        1,1,2024-01-01
        2,1,2024-01-01
        3,1,2024-01-01
        4,1,2024-01-01
        5,2,2024-01-03

  - name: a_sent_id_that_was_quiet_since_noon_does_not_cross_midnight
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,source_session_id,occurred_at
          1,v,s,2024-01-01 11:00:00
          2,v,s,2024-01-02 00:10:00
    expect:
      format: csv
      rows: |
        event_key,session_key,session_date
        1,1,2024-01-01
        2,2,2024-01-02

  - name: the_arrival_ends_with_the_sessions_first_page_view_and_views_are_counted_from_its_start
    model: int_ordered_events
    given:
      - input: ref('int_actions')
        format: csv
        rows: |
          action_key,is_page_view,page
          1,true,/a
          2,true,/b
          3,true,/old
      - input: ref('stg_events')
        format: csv
        rows: |
          visitor_id,is_page_view,page,occurred_at,sequence
          v,true,/old,2024-01-01 08:00:00,1
          v,false,,2024-01-01 09:59:00,1
          v,true,/a,2024-01-01 10:00:00,1
          v,false,/x,2024-01-01 10:00:00,1
          v,true,/b,2024-01-01 10:00:00,2
          v,false,,2024-01-01 10:00:01,2
    expect:
      format: csv
      rows: |
        position,view_number,is_arrival,previous_view_key
        1,1,true,
        1,0,true,
        2,1,true,
        3,1,true,1
        4,2,false,1
        5,2,false,2

  - name: a_view_with_no_duration_lasts_until_the_next_view_or_the_sessions_last_event
    description: The first view has its own 5 s. The view at 15:00 is in another session.
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,is_page_view,occurred_at,duration_seconds
          1,v,true,2024-01-01 10:00:00,5
          2,v,false,2024-01-01 10:00:40,
          3,v,true,2024-01-01 10:01:00,
          4,v,true,2024-01-01 10:02:00,
          5,v,false,2024-01-01 10:02:30,
          6,v,true,2024-01-01 15:00:00,
    expect:
      format: csv
      rows: |
        event_key,seconds_on_page
        1,5
        2,0
        3,60
        4,30
        5,0
        6,0

  - name: an_event_may_add_attributes_if_it_is_first_or_has_another_one_or_names_an_origin_on_arrival
    model: int_ordered_events
    given:
      - {input: "ref('int_actions')", rows: []}
      - input: ref('stg_events')
        format: csv
        rows: |
          event_key,visitor_id,is_page_view,occurred_at,country,contact_id,may_name_origin
          1,v,false,2024-01-01 10:00:01,DE,,false
          2,v,true,2024-01-01 10:00:02,DE,,true
          3,v,true,2024-01-01 10:00:03,FR,,true
          4,v,true,2024-01-01 10:00:04,FR,c1,false
    expect:
      format: csv
      rows: |
        event_key,may_add_attributes
        1,true
        2,true
        3,false
        4,true
