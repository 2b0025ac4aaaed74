models:
  - name: int_overnight_sessions
    description: The sessions that go on past midnight, under the day on which they end.
