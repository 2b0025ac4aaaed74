models:
  - name: paths_daily
    description: >
      One row for each day, site, path map and path. A path is the first steps of a session: one that views A, B and C
      counts under the paths A, A-B and A-B-C.
    config:
      contract: {enforced: true}
      meta:
        settings: [paths.depth, paths.maps]
        needs: [events]
    columns:
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: map
        data_type: varchar
        description: >
          The name of the path map: `pages` for all sessions' page views, or one from the setting `paths.maps`.
      - name: path
        data_type: varchar[]
        description: >
          The pages in the order in which they were viewed, or from the last backwards in a reversed map. A view without
          a page is `(none)`.
      - name: depth
        data_type: bigint
        description: The number of steps in `path`, from 1 up to the map's depth, by default 5.
      - name: visits
        data_type: bigint
        description: The number of sessions that take this path.
      - name: exits
        data_type: bigint
        description: The number of those sessions that have no further step in the map.
      - name: engagement_value
        data_type: bigint
        description: The total `engagement_value` of the sessions that take this path.
      - name: exit_value
        data_type: bigint
        description: The total `engagement_value` of the sessions that are counted in `exits`.
      - name: duration_seconds
        data_type: double
        description: >
          The seconds that the sessions spent on the path's last page, added up. Divide by `visits` for an average.

unit_tests:
  - name: every_prefix_counts_and_only_a_last_step_is_an_exit
    model: paths_daily
    overrides:
      vars:
        settings.paths.depth: 2
    given:
      - input: ref('int_actions')
        format: csv
        rows: |
          action_key,subject_key,is_page_view,page
          1,1,true,/a
          2,2,true,/b
          3,3,true,/c
      - input: ref('int_sessions')
        format: csv
        rows: |
          session_key,is_bot,channel,engagement_value,page_views
          1,false,paid,5,3
          2,false,direct,2,1
      - input: ref('int_session_events')
        format: csv
        rows: |
          session_key,view_number,type,is_page_view,subject_key,subject,seconds_on_page
          1,1,page_view,true,1,/a,10
          1,2,page_view,true,2,/b,15
          1,2,goal,false,4,Signup,5
          1,3,page_view,true,3,/c,30
          2,1,page_view,true,1,/a,1
    expect:
      format: csv
      rows: |
        map,path,depth,visits,exits,engagement_value,exit_value,duration_seconds
        pages,[/a],1,2,1,7,2,11
        pages,"[/a, /b]",2,1,0,5,0,20

  - name: maps_are_cut_at_their_goal_reversed_and_filtered
    model: paths_daily
    overrides:
      vars:
        settings.paths.depth: 1
        settings.paths.maps: {back: {goal: Signup, reversed: true, depth: 5}, direct: {filter: {channel: direct}}}
    given:
      - input: ref('int_actions')
        format: csv
        rows: |
          action_key,subject_key,is_page_view,page
          1,1,true,/a
          2,2,true,/b
          3,3,true,/c
      - input: ref('int_sessions')
        format: csv
        rows: |
          session_key,is_bot,channel,engagement_value,page_views
          1,false,paid,5,3
          2,false,direct,2,1
      - input: ref('int_session_events')
        format: csv
        rows: |
          session_key,view_number,type,is_page_view,subject_key,subject,seconds_on_page
          1,1,page_view,true,1,/a,10
          1,2,page_view,true,2,/b,15
          1,2,goal,false,4,Signup,5
          1,3,page_view,true,3,/c,30
          2,1,page_view,true,1,/a,1
    expect:
      format: csv
      rows: |
        map,path,visits,exits
        pages,[/a],2,1
        back,[/b],1,0
        back,"[/b, /a]",1,1
        direct,[/a],1,1
