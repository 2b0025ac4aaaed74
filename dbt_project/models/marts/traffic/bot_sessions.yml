models:
  - name: bot_sessions
    description: >
      One row for each session of a crawler or another program, as told by its user agent. These sessions are in no
      report.
    config:
      contract: {enforced: true}
      meta:
        needs: [events]
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: site
        data_type: varchar
        description: "{{ doc('site') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: events
        data_type: bigint
        description: "{{ doc('events') }}"
      - name: page_views
        data_type: bigint
        description: "{{ doc('page_views') }}"
      - name: user_agent
        data_type: varchar
        description: "{{ doc('user_agent') }}"
      - name: is_bot
        data_type: boolean
        description: Always true.
