models:
  - name: int_order_notes
    description: >
      One row for each doubt about whose orders are whose that you need to settle. `footfall run` shows the messages.
    config:
      meta:
        settings: [attribution.max_devices_per_customer, attribution.shared_accounts]
        needs: [order_items, orders]
    columns:
      - name: subject
        data_type: varchar
        description: "What the doubt is about: `accounts`, or `sources` followed by their names."
      - name: message
        data_type: varchar
        description: What is in doubt, and how to settle it.
      - name: amounts_without_rate
        data_type: bigint
        description: Always 0, since no amount is left out.

unit_tests:
  - name: an_order_id_of_two_customers_and_an_account_that_may_be_shared_are_named
    model: int_order_notes
    overrides:
      vars:
        settings.attribution.shared_accounts: [walk-in]
    given:
      - input: ref('int_sales_days')
        rows: [{source: erp}, {source: shop}]
      - input: ref('int_order_parts')
        format: csv
        rows: |
          order_id,_source,customer_id,_top_sign
          1,erp,ann,1
          1,shop,ann,1
          2,erp,clerk,-1
          2,shop,ann,1
          3,erp,ann,1
          3,shop,bob,1
      - input: ref('int_notable_orders')
        format: csv
        rows: |
          customer_id,person_id
          ann,ann
          guests,phone
          walk-in,laptop
    expect:
      rows:
        - message: >-
            The sources erp and shop give 1 order id, such as "3", to different customers, and each counts as one order.
            Give one source an id_prefix, or merge the customers if they are the same.
        - message: >-
            These customers have ordered from more than 50 devices, so their orders are credited to the person of each
            visit: "guests". Put each in [attribution] shared_accounts if many people use it, else raise
            max_devices_per_customer.
