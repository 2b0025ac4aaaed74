sources:
  - name: collection
    description: "{{ doc('collection') }}"
    tables:
      - name: events
        description: >
          One row for each web event, as it was sent. While some days are being built, it holds only the events on and
          near those days. `stg_events` has them cleaned.
        columns:
          - name: occurred_at
            data_type: timestamptz
            description: "{{ doc('occurred_at') }}"
          - name: visitor_id
            data_type: varchar
            description: "{{ doc('visitor_id') }}"
          - name: event_id
            data_type: varchar
            description: "{{ doc('event_id') }}"
          - name: contact_id
            data_type: varchar
            description: "{{ doc('event_contact_id') }}"
          - name: session_id
            data_type: varchar
            description: "{{ doc('event_session_id') }}"
          - name: session_number
            data_type: bigint
            description: "{{ doc('event_session_number') }}"
          - name: sequence
            data_type: bigint
            description: "{{ doc('sequence') }}"
          - name: engagement_value
            data_type: bigint
            description: The event's worth in points, as sent. Null if none was.
          - name: monetary_value
            data_type: decimal(18, 4)
            description: The event's amount as sent, before it is converted. Null if none was sent.
          - name: duration_seconds
            data_type: decimal(18, 4)
            description: "{{ doc('event_duration_seconds') }}"
          - name: currency
            data_type: varchar
            description: "{{ doc('sent_currency') }}"
          - name: type
            data_type: varchar
            description: >
              The kind of event as sent, such as `page_view`, `goal` or `search`. Null stands for a page view.
          - name: site
            data_type: varchar
            description: "{{ doc('event_site') }}"
          - name: page
            data_type: varchar
            description: The page's URL or path, exactly as sent, so it can hold personal data. Null if none was sent.
          - name: name
            data_type: varchar
            description: >
              The name or id of the goal, outcome, download or campaign, or the search term. Null if none was sent.
          - name: referrer
            data_type: varchar
            description: "{{ doc('referrer') }}"
          - name: referring_site
            data_type: varchar
            description: The site that the visitor came from, as sent. Null if none was.
          - name: channel
            data_type: varchar
            description: "{{ doc('event_channel') }}"
          - name: campaign
            data_type: varchar
            description: The campaign's name or id, as sent. Null if none was.
          - name: country
            data_type: varchar
            description: "{{ doc('event_country') }}"
          - name: region
            data_type: varchar
            description: "{{ doc('event_region') }}"
          - name: city
            data_type: varchar
            description: "{{ doc('event_city') }}"
          - name: device
            data_type: varchar
            description: "{{ doc('event_device') }}"
          - name: browser
            data_type: varchar
            description: "{{ doc('event_browser') }}"
          - name: os
            data_type: varchar
            description: "{{ doc('event_os') }}"
          - name: language
            data_type: varchar
            description: "{{ doc('event_language') }}"
          - name: user_agent
            data_type: varchar
            description: "{{ doc('event_user_agent') }}"
          - name: email
            data_type: varchar
            description: "{{ doc('sent_email') }}"
          - name: identifiers
            data_type: varchar
            description: "{{ doc('sent_identifiers') }}"
          - name: order_id
            data_type: varchar
            description: "{{ doc('event_order_id') }}"
          - name: experience_id
            data_type: varchar
            description: "{{ doc('event_experience_id') }}"
          - name: variant
            data_type: varchar
            description: "{{ doc('variant') }}"
          - &row_id
            name: _row_id
            data_type: bigint
            description: "{{ doc('row_id') }}"
          - &place
            name: _place
            data_type: bigint
            description: "{{ doc('row_place') }}"
          - &erased_as
            name: _erased_as
            data_type: varchar
            description: "{{ doc('row_erased_as') }}"
          - &source
            name: _source
            data_type: varchar
            description: "{{ doc('row_source') }}"
          - &sent
            name: _sent
            data_type: varchar
            description: "{{ doc('row_sent_columns') }}"

      - name: first_events
        description: >
          When each visitor was first seen, in all history. A visitor can have several rows, so take their earliest.
        columns:
          - name: visitor_id
            data_type: varchar
            description: "{{ doc('visitor_id') }}"
          - name: occurred_at
            data_type: timestamptz
            description: The time of one of the visitor's events (UTC). The earliest is that of their first.

      - name: goals
        description: One row for each goal, with the engagement value of an event that reaches it.
        columns:
          - name: name
            data_type: varchar
            description: The goal's name, as in `stg_events.name`.
          - name: engagement_value
            data_type: bigint
            description: The points for a goal event that was sent without any. Null if none were given.
          - &updated_at
            name: updated_at
            data_type: timestamptz
            description: "{{ doc('updated_at') }}"
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: campaigns
        description: One row for each campaign, with its group and its marketing channel.
        columns:
          - name: campaign
            data_type: varchar
            description: The campaign's name, as in `fct_sessions.campaign`.
          - name: campaign_group
            data_type: varchar
            description: The group that the campaign is reported under. Null if none was sent.
          - name: channel
            data_type: varchar
            description: >
              The channel for the campaign's sessions, unless one was sent or `channel_rules` gives one. Null for none.
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: labels
        description: One row for each id of a goal, channel or campaign, with the name that reports show in its place.
        columns:
          - name: id
            data_type: varchar
            description: The id that events carry. It matches in either case, with or without braces.
          - name: label
            data_type: varchar
            description: The name to show.
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: channel_rules
        description: >
          One row for each of your rules that give a marketing channel to a session that was sent without one. The first
          match wins: the newest file first, and each file from top to bottom.
        columns:
          - name: source
            data_type: varchar
            description: The `utm_source` to match, in either case. Null matches any.
          - name: medium
            data_type: varchar
            description: The `utm_medium` to match, in either case. Null matches any.
          - name: referring_site
            data_type: varchar
            description: The host to match, with its subdomains. Null matches any.
          - name: channel
            data_type: varchar
            description: The channel for a session that matches.
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: ad_spend
        description: >
          What was spent on advertising. A day, source, channel and campaign has several rows if its file broke it down
          further, as by ad group. Add them up.
        columns:
          - name: spend_date
            data_type: date
            description: The day on which it was spent.
          - name: spend_end_date
            data_type: date
            description: The last day of the row's period, if the file gave one. It always equals `spend_date`.
          - name: spend
            data_type: decimal(18, 4)
            description: The amount, in the currency in which it was sent.
          - name: channel
            data_type: varchar
            description: The channel that it bought visits for. The default is `paid`.
          - name: campaign
            data_type: varchar
            description: The campaign, in either case. Null if none was sent.
          - name: source
            data_type: varchar
            description: Where it was spent, such as `google`. Null if none was sent.
          - name: currency
            data_type: varchar
            description: "{{ doc('sent_currency') }}"
          - name: clicks
            data_type: bigint
            description: The clicks that the ad platform counted.
          - name: impressions
            data_type: bigint
            description: How often the ads were shown.
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent

      - name: experience_definitions
        description: One row for each A/B test or personalisation.
        columns:
          - name: experience_id
            data_type: varchar
            description: "{{ doc('experience_id') }}"
          - name: name
            data_type: varchar
            description: "{{ doc('experience_name') }}"
          - name: type
            data_type: varchar
            description: "{{ doc('experience_type') }}"
          - name: status
            data_type: varchar
            description: "{{ doc('experience_status') }}"
          - name: variants
            data_type: varchar
            description: "{{ doc('experience_variants') }}"
          - *updated_at
          - *row_id
          - *place
          - *erased_as
          - *source
          - *sent
