models:
  - name: int_session_events
    description: One row for each event of the sessions in scope, with its session.
