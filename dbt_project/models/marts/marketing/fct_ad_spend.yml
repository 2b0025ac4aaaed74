models:
  - name: fct_ad_spend
    description: >
      One row for each row of `ad_spend`, in the reporting currency, with the names that `labels` gives its channel and
      campaign.
    config:
      contract: {enforced: true}
      meta:
        settings: [entities]
        needs: [ad_spend]
        # The count is 0 because it tells whether an export is complete, and exports hold no spend.
        notes: >
          select
            source_currency,
            format(
              'Ad spend of {:,.2f} {}, from {} to {}, has no exchange rate and is left out. '
              || 'Ingest exchange_rates, and set the reports'' currency.',
              sum(source_spend)::double, source_currency, min(spend_date), max(spend_date)
            ),
            0
          from this
          where spend is null
          group by source_currency
    columns:
      - name: spend_date
        data_type: date
        description: The day on which it was spent.
      - name: source
        data_type: varchar
        description: Where it was spent, such as `google`. Null if none was sent.
      - name: channel
        data_type: varchar
        description: The channel that it bought visits for.
      - name: campaign
        data_type: varchar
        description: "{{ doc('touch_campaign') }}"
      - name: spend
        data_type: decimal(18, 4)
        description: The amount in the reporting currency. Null while it has no exchange rate.
      - name: clicks
        data_type: bigint
        description: The clicks that the ad platform counted.
      - name: impressions
        data_type: bigint
        description: How often the ads were shown.
      - name: source_currency
        data_type: varchar
        description: The currency in which it was sent, else its source's. Null if neither states one.
      - name: source_spend
        data_type: decimal(18, 4)
        description: The amount as it was sent.

unit_tests:
  - name: spend_is_converted_at_the_rate_of_its_day_or_left_out
    model: fct_ad_spend
    overrides:
      vars:
        spend_money.carried: true
        spend_money.report: EUR
    given:
      - input: source('collection', 'ad_spend')
        format: csv
        rows: |
          spend_date,campaign,spend,currency
          2024-01-01,,10,
          2024-01-01,early,10,USD
          2024-01-02,123,10,USD
          2024-01-02,home,10,EUR
      - input: source('collection', 'labels')
        format: csv
        rows: |
          id,label
          123,spring
      - input: source('collection', 'exchange_rates')
        format: csv
        rows: |
          valid_from,currency,rate
          2024-01-02,USD,0.9
    expect:
      format: csv
      rows: |
        campaign,spend
        (none),10
        early,
        spring,9
        home,10
