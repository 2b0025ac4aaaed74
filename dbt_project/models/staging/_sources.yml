sources:
  - name: collection
    description: >
      Everything that was ingested, typed, with copies dropped and corrections applied. Beside its native columns and
      any others that were sent, each row has `_source` and `_row_id`. A scoped build sees only the events near its days.
    tables:
      - name: events
        description: One row for each web event.
      - name: first_events
        description: Times at which a visitor was seen. The earliest is that of their first event.
      - name: order_items
        description: One row for each sales line, in its latest version.
      - name: orders
        description: One row for each order that was sent as such.
      - name: contacts
        description: One row for each contact record.
      - name: products
        description: One row for each product.
      - name: experience_definitions
        description: One row for each test or personalisation.
      - name: goals
        description: The engagement value of each goal.
      - name: campaigns
        description: The group and channel of each campaign.
      - name: labels
        description: Names for the ids of goals, channels and campaigns.
      - name: channel_rules
        description: Rules that give a session its channel. The first match wins.
      - name: exchange_rates
        description: What one unit of a currency is worth in that of the reports, from a date on.
