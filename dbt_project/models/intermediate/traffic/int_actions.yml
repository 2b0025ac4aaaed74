models:
  - name: int_actions
    description: One row for each combination of type, page and name among the events that the build reads.
    columns:
      - name: action_key
        data_type: integer
        description: "{{ doc('action_key') }}"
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

unit_tests:
  - name: views_of_one_page_share_a_subject_and_so_do_other_events_of_one_type_and_name
    model: int_actions
    given:
      - input: ref('stg_events')
        format: csv
        rows: |
          type,is_page_view,page,name
          goal,false,/a,Signup
          goal,false,/b,Signup
          goal,false,/b,Signup
          page_view,true,/a,Home
          page_view,true,/a,Start
          search,false,/a,Signup
    expect:
      format: csv
      rows: |
        type,subject_key
        goal,1
        goal,1
        search,3
        page_view,4
        page_view,4
