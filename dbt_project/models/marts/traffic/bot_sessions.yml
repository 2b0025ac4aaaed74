models:
  - name: bot_sessions
    description: One row for each session of a known bot. These are in no report.
    config:
      contract: {enforced: true}
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: visitor_id
        data_type: varchar
        description: The device or browser.
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: started_at
        data_type: timestamptz
        description: The time of the first event.
      - name: events
        data_type: bigint
        description: Events of any type.
      - name: page_views
        data_type: bigint
        description: Page views.
      - name: user_agent
        data_type: varchar
        description: The user agent.
      - name: is_bot
        data_type: boolean
        description: Always true.
