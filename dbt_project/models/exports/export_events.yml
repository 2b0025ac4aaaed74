models:
  - name: export_events
    description: "The export's events: one row for each event of an exported session."
    config:
      contract: {enforced: true}
    columns:
      - name: meta_ref
        data_type: varchar
        description: The row's id within the export.
      - name: meta_guest_ref
        data_type: varchar
        description: "`meta_ref` of the guest."
      - name: meta_session_ref
        data_type: varchar
        description: "`meta_ref` of the session."
      - name: meta_created_at
        data_type: timestamptz
        description: When it happened, or was first seen.
      - name: meta_created_at_date
        data_type: date
        description: "{{ doc('meta_created_at_date') }}"
      - name: type
        data_type: varchar
        description: "`VIEW`, `IDENTITY`, or any other type in capitals."
      - name: bxt
        data_type: map(varchar, varchar)
        description: "`name`."
      - name: ext
        data_type: map(varchar, varchar)
        description: "{{ doc('ext') }}"
      - name: core_channel
        data_type: varchar
        description: "{{ doc('core_channel') }}"
      - name: core_currency_code
        data_type: varchar
        description: The currency of the row's amounts.
      - name: core_language
        data_type: varchar
        description: The language.
      - name: core_page
        data_type: varchar
        description: The cleaned page.
      - name: core_point_of_sale
        data_type: varchar
        description: The site.
      - name: has_event_id
        data_type: boolean
        description: "`meta_ref` is the event id that was sent, and not one that Footfall has made up."
      - name: visitor_id
        data_type: varchar
        description: The device or browser.
      - name: contact_id
        data_type: varchar
        description: The contact id, as it was sent.
      - name: source_session_id
        data_type: varchar
        description: The session id that was sent, if any.
      - name: sequence
        data_type: bigint
        description: The sequence number that was sent, if any.
      - name: name
        data_type: varchar
        description: The goal, outcome, asset or search term.
      - name: engagement_value
        data_type: bigint
        description: The event's engagement value.
      - name: monetary_value
        data_type: decimal(18, 4)
        description: The event's amount, in the currency of the reports.
      - name: duration_seconds
        data_type: decimal(18, 4)
        description: The duration that was sent, if any.
      - name: referring_site
        data_type: varchar
        description: The referring site that was sent, if any.
      - name: channel
        data_type: varchar
        description: The marketing channel.
      - name: campaign
        data_type: varchar
        description: The campaign.
      - name: country
        data_type: varchar
        description: The country, as sent.
      - name: region
        data_type: varchar
        description: The region, as sent.
      - name: city
        data_type: varchar
        description: The city, as sent.
      - name: device
        data_type: varchar
        description: The kind of device.
      - name: browser
        data_type: varchar
        description: The browser.
      - name: os
        data_type: varchar
        description: The operating system.
      - name: user_agent
        data_type: varchar
        description: The user agent.
      - name: referrer
        data_type: varchar
        description: The referrer, cleaned like a page.
