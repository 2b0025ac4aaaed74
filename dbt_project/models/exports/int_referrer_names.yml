models:
  - name: int_referrer_names
    description: One row for each referrer, so that `export_events` need not clean the same URL for every event.
    config:
      meta:
        settings: [traffic.tracking_parameters]
    columns:
      - name: referrer
        data_type: varchar
        description: The referrer as it was sent.
      - name: name
        data_type: varchar
        description: The referrer, cleaned like a page.
