models:
  - name: fct_events
    description: >
      One row for each web event, without those of bots, with the session that it belongs to. Any columns of your own
      follow as text, with the prefix `sent_` if one of these has their name.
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
      - name: event_id
        data_type: varchar
        description: "{{ doc('event_id') }}"
      - name: occurred_at
        data_type: timestamptz
        description: "{{ doc('occurred_at') }}"
      - name: position
        data_type: bigint
        description: "{{ doc('position') }}"
      - name: type
        data_type: varchar
        description: "{{ doc('event_type') }}"
      - name: page
        data_type: varchar
        description: "{{ doc('page') }}"
      - name: name
        data_type: varchar
        description: "{{ doc('event_name') }}"
      - name: order_id
        data_type: varchar
        description: "{{ doc('event_order_id') }}"
      - name: experience_id
        data_type: varchar
        description: "{{ doc('event_experience_id') }}"
      - name: variant
        data_type: varchar
        description: "{{ doc('variant') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('event_engagement_value') }}"
      - name: monetary_value
        data_type: decimal(18, 4)
        description: "{{ doc('event_monetary_value') }}"
      - name: view_number
        data_type: bigint
        description: "{{ doc('view_number') }}"
      - name: previous_page
        data_type: varchar
        description: "{{ doc('previous_page') }}"
      - name: seconds_on_page
        data_type: decimal(18, 4)
        description: "{{ doc('seconds_on_page') }}"
      - name: session_in_day
        data_type: integer
        description: "{{ doc('session_in_day') }}"
