models:
  - name: funnel_entries
    description: >
      One row for each saved funnel, each person (or session, if the funnel counts those) and each day on which they
      took its first step. The row is their best chain of steps that starts on that day: the one that gets furthest,
      and of those the earliest. To count each person once over all dates, keep the rows with `is_best`.
    config:
      contract: {enforced: true}
      meta:
        settings: [funnels, timezone, traffic.tracking_parameters]
        needs: [events]
    columns:
      - name: funnel
        data_type: varchar
        description: The funnel's name in the setting `funnels`.
      - name: entry_date
        data_type: date
        description: The day of `started_at` in the reporting zone.
      - name: person_id
        data_type: varchar
        description: The person, as in `session_people`.
      - name: session_id
        data_type: varchar
        description: The session in which the chain starts. Join `fct_sessions` on it for its channel, device and so on.
      - name: started_at
        data_type: timestamptz
        description: The time of the chain's first event.
      - name: steps_reached
        data_type: integer
        description: How many of the funnel's steps the chain takes in the time allowed, from 1.
      - name: last_step
        data_type: varchar
        description: The furthest step that it takes, as written in the settings.
      - name: step_seconds
        data_type: double[]
        description: For each step that it takes, the seconds since the step before. The first is null.
      - name: is_best
        data_type: boolean
        description: True for the best of the rows of this person, or session, in this funnel.
      - name: definition
        data_type: varchar
        description: >
          The funnel's steps, time limit and unit of counting, and the other settings that shaped these rows, as JSON.

unit_tests:
  - name: a_funnel_keeps_each_days_furthest_chain_and_marks_the_best
    description: >
      Ann's first start is over an hour before her order, so only her second succeeds, and on another device.
      Bob's two starts get equally far, so the earlier counts. His order has the time of his last view but precedes it.
    model: funnel_entries
    overrides:
      vars:
        settings.funnels:
          buy:
            steps: ["page:/p/*/", "page:/p/*", "goal:Order"]
            parts: [[page, /p/*/], [page, /p/*], [goal, Order]]
            within_seconds: 3600
            per: person
    given:
      - input: ref('url_parameters')
        rows: []
      - input: ref('fct_sessions')
        rows: []
      - input: ref('session_people')
        format: csv
        rows: |
          session_id,person_id,person_number
          phone,ann,1
          laptop,ann,1
          tablet,bob,2
      - input: ref('fct_events')
        format: csv
        rows: |
          session_id,occurred_at,position,type,page,name
          phone,2026-03-01 23:40:00+00,1,page_view,/p/1,
          phone,2026-03-02 00:05:00+00,2,page_view,https://shop.example/p/2,
          laptop,2026-03-02 01:00:00+00,1,page_view,/p/3,
          laptop,2026-03-02 01:05:00+00,2,goal,/p/3,Order
          tablet,2026-03-02 10:00:00+00,1,page_view,/p/1,
          tablet,2026-03-02 10:00:30+00,2,goal,/p/1,Order
          tablet,2026-03-02 10:00:30+00,3,page_view,/p/2,
          tablet,2026-03-02 10:02:00+00,4,page_view,/p/3,
    expect:
      format: csv
      rows: |
        entry_date,person_id,session_id,steps_reached,last_step,step_seconds,is_best
        2026-03-01,ann,phone,2,page:/p/*,"[NULL, 1500]",false
        2026-03-02,ann,phone,3,goal:Order,"[NULL, 3300, 300]",true
        2026-03-02,bob,tablet,2,page:/p/*,"[NULL, 30]",true
