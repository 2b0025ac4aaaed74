models:
  - name: int_session_attributes
    description: One row for each session, with each attribute from the first event that has one.

unit_tests:
  - name: an_attribute_comes_from_the_first_event_that_has_one
    model: int_session_attributes
    given:
      - input: ref('int_attribute_events')
        format: csv
        rows: |
          event_key,session_key,position,country,contact_id
          1,1,1,DE,
          2,1,2,FR,c1
          3,1,3,FR,c2
    expect:
      format: csv
      rows: |
        session_key,country,contact_id
        1,DE,c1
