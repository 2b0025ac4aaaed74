models:
  - name: int_session_spans
    description: >
      One row for each session and each day on which it has events, as a range of positions in `int_ordered_events`. The
      rules for where a session begins and ends are in this model.
    config:
      meta:
        settings: [timezone, traffic.session_timeout_minutes]
    columns:
      - name: stream_key
        data_type: bigint
        description: "{{ doc('stream_key') }}"
      - name: event_date
        data_type: date
        description: The day of these events, in the reporting time zone.
      - name: start_position
        data_type: bigint
        description: The `position` of the session's first event on this day.
      - name: end_position
        data_type: bigint
        description: >
          The `position` at which the stream's next row begins, so it is not part of this range. For the stream's last
          row, the largest bigint.
      - name: session_key
        data_type: bigint
        description: "{{ doc('session_key') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: views_before_session
        data_type: bigint
        description: "{{ doc('views_before_session') }}"
      - name: first_view_at
        data_type: timestamptz
        description: >
          The time of the stream's first page view from the session's start on (UTC). It belongs to a later session if
          this one has no page view, and is null if there is none.

unit_tests:
  - name: a_gap_of_over_30_minutes_starts_a_session
    model: int_session_spans
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,position,event_key,has_session_id,event_date,occurred_at,previous_at
          1,1,1,false,2024-01-01,2024-01-01 10:00:00,
          1,2,2,false,2024-01-01,2024-01-01 10:30:00,2024-01-01 10:00:00
          1,3,3,false,2024-01-01,2024-01-01 11:00:01,2024-01-01 10:30:00
    expect:
      format: csv
      rows: |
        start_position,session_key,session_date
        1,1,2024-01-01
        3,3,2024-01-01

  - name: a_session_crosses_midnight_and_belongs_to_its_first_day
    model: int_session_spans
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,position,event_key,has_session_id,event_date,occurred_at,previous_at
          1,1,1,false,2024-01-01,2024-01-01 23:50:00,
          1,2,2,false,2024-01-02,2024-01-02 00:10:00,2024-01-01 23:50:00
    expect:
      format: csv
      rows: |
        start_position,session_key,session_date
        1,1,2024-01-01
        2,1,2024-01-01

  - name: a_session_that_has_run_for_over_12_hours_ends_at_midnight
    model: int_session_spans
    overrides:
      vars:
        settings.traffic.session_timeout_minutes: 720
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,position,event_key,has_session_id,event_date,occurred_at,previous_at
          1,1,1,false,2024-01-01,2024-01-01 11:59:00,
          1,2,2,false,2024-01-01,2024-01-01 23:50:00,2024-01-01 11:59:00
          1,3,3,false,2024-01-02,2024-01-02 00:10:00,2024-01-01 23:50:00
    expect:
      format: csv
      rows: |
        start_position,session_key,session_date
        1,1,2024-01-01
        3,3,2024-01-02

  - name: a_sent_id_survives_gaps_and_crosses_one_midnight_at_most
    model: int_session_spans
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,position,event_key,has_session_id,event_date,occurred_at,previous_at
          1,1,1,true,2024-01-01,2024-01-01 13:00:00,
          1,2,2,true,2024-01-01,2024-01-01 20:00:00,2024-01-01 13:00:00
          1,3,3,true,2024-01-02,2024-01-02 09:00:00,2024-01-01 20:00:00
          1,4,4,true,2024-01-02,2024-01-02 23:50:00,2024-01-02 09:00:00
          1,5,5,true,2024-01-03,2024-01-03 00:10:00,2024-01-02 23:50:00
    expect:
      format: csv
      rows: |
        start_position,session_key,session_date
        1,1,2024-01-01
        3,1,2024-01-01
        5,5,2024-01-03

  - name: a_sent_id_that_was_quiet_since_noon_does_not_cross_midnight
    model: int_session_spans
    given:
      - input: ref('int_ordered_events')
        format: csv
        rows: |
          stream_key,position,event_key,has_session_id,event_date,occurred_at,previous_at
          1,1,1,true,2024-01-01,2024-01-01 11:00:00,
          1,2,2,true,2024-01-02,2024-01-02 00:10:00,2024-01-01 11:00:00
    expect:
      format: csv
      rows: |
        start_position,session_key,session_date
        1,1,2024-01-01
        2,2,2024-01-02
