models:
  - name: int_statuses
    description: >
      One row for each status that was sent with a line or an order, with what it means according to the settings
      `insights.sale_statuses` and `insights.non_sale_statuses`, else the seed `order_statuses`.
    config:
      meta:
        settings: [insights.non_sale_statuses, insights.sale_statuses]
        needs: [order_items, orders]
    columns:
      - name: status
        data_type: varchar
        description: The status, exactly as it was sent.
      - name: status_class
        data_type: varchar
        description: "{{ doc('status_class') }}"

unit_tests:
  - name: a_status_is_looked_up_in_the_settings_then_in_the_seed_and_is_otherwise_unknown
    model: int_statuses
    overrides:
      vars:
        settings.insights.sale_statuses: [On hold, "1", both]
        settings.insights.non_sale_statuses: [packed, refunded, both]
    given:
      - input: source('collection', 'order_items')
        format: csv
        rows: |
          status
          wc-checkout-draft
          ANNULEE
          wc-on-hold
          Packed
          Refunded
          UNKNOWN
          unknown
          1
          -1
          both
          twice
          misspelt
      - input: source('collection', 'orders')
        format: csv
        rows: |
          status
          Paid
          Packed
      - input: ref('order_statuses')
        format: csv
        rows: |
          status,status_class,is_exact
          checkout draft,not_a_sale,false
          annulée,cancelled,false
          on-hold,payment_pending,false
          packed,sale,false
          paid,sale,
          refunded,refunded,false
          UNKNOWN,sale,true
          twice,sale,false
          Twice,cancelled,false
          misspelt,sael,false
    expect:
      format: csv
      rows: |
        status,status_class
        wc-checkout-draft,not_a_sale
        ANNULEE,cancelled
        wc-on-hold,
        Packed,not_a_sale
        Refunded,refunded
        UNKNOWN,
        unknown,unknown_status
        1,
        -1,unknown_status
        both,unknown_status
        twice,unknown_status
        misspelt,unknown_status
        Paid,
