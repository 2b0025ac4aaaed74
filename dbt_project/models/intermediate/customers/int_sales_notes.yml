models:
  - name: int_sales_notes
    description: >
      One row for each problem with the sales that you need to settle, such as an unknown status or a missing exchange
      rate. `footfall run` shows the messages.
    config:
      meta:
        settings: [insights.stripe_sales]
        needs: [order_items, orders]
    columns:
      - name: subject
        data_type: varchar
        description: >
          What the problem is about: `statuses`, `currency`, `tracker` or `rate` followed by its source and currency,
          or `payments` followed by two sources.
      - name: message
        data_type: varchar
        description: What is wrong, and what to do about it.
      - name: amounts_without_rate
        data_type: bigint
        description: The number of lines that are left out because they have no exchange rate. 0 for the other problems.

unit_tests:
  - name: what_waits_for_a_setting_or_a_rate_is_named_with_its_amount
    model: int_sales_notes
    overrides:
      vars:
        sales_money.report: EUR
    given:
      - input: ref('int_sales_days')
        format: csv
        rows: |
          order_date,left_out_reason,unknown_status,source,source_currency,line_count,source_revenue
          2024-01-01,unknown_status,odd,erp,EUR,1,5
          2024-01-01,unknown_status,held,erp,EUR,1,1000
          2024-01-02,unknown_status,held,till,EUR,1,234.5
          2024-01-01,same_days_as_shop,,ga4,EUR,1,10
          2024-01-03,same_days_as_shop,,ga4,EUR,2,20
          2024-01-03,no_rate,,erp,USD,4,20
          2024-01-03,replaced_by_shop,,ga4,EUR,1,99
          2024-01-03,,,till,,1,99
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          _source,order_id,line_id,email,ordered_at,revenue
          shop,1,,Ann@example.org,2024-01-01 10:00,20
          shop,1,,Ann@example.org,2024-01-01 10:00,30
          stripe,taxed,payment,ann@example.org,2024-01-01 10:01,60
          stripe,later,payment,ann@example.org,2024-01-01 10:11,60
          stripe,less,payment,ann@example.org,2024-01-01 10:01,25
          stripe,other,payment,bob@example.org,2024-01-01 10:01,60
      - input: source('collection', 'exchange_rates')
        format: csv
        rows: |
          currency,rate
          EUR,1.1
          EUR,1.2
          GBP,1.3
    expect:
      rows:
        - amounts_without_rate: 0
          message: >-
            Lines with an unknown status are left out: "held" (2 lines, 1,234.50 EUR), "odd" (1 line, 5.00 EUR).
            Put each in [insights] sale_statuses or non_sale_statuses.
        - amounts_without_rate: 0
          message: >-
            The tracker ga4 reports sales for the same days as your shop, under other order ids. They are left out:
            3 lines, 30.00 EUR, from 2024-01-01 to 2024-01-03. Set [insights] tracker_sales = "same" if the shop has
            them too, else "separate".
        - amounts_without_rate: 4
          message: >-
            4 lines in USD have no exchange rate for their date, and are left out: 20.00 USD from the source erp, from
            2024-01-03 to 2024-01-03. Ingest exchange_rates.
        - amounts_without_rate: 0
          message: >-
            The source stripe has 1 payment, such as "taxed", with the buyer, time and amount of an order from shop, and
            both count. If they are the same sales, take its files back with `ingest --undo`. Else set [insights]
            stripe_sales = "separate".
        - amounts_without_rate: 0
          message: Sales with no currency were taken for EUR, but EUR has an exchange rate. Set the reports' `currency`.
