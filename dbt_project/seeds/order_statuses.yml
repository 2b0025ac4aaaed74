seeds:
  - name: order_statuses
    description: >
      What the usual statuses of orders mean, in English, German, French, Spanish and Dutch. Words that systems use in
      opposite senses are left off, such as `open`, `new` and `closed` (which in Magento means refunded).
    config:
      schema: internal
      tags: [footfall_list]
      column_types: {status: varchar, status_class: varchar, is_exact: boolean}
      meta:
        needs: [order_items, orders]
    columns:
      - name: status
        data_type: varchar
        description: >
          The status. It matches whatever its case, accents and separators, and with or without WooCommerce's `wc-`.
      - name: status_class
        data_type: varchar
        description: >
          What it means: `sale`, `cancelled`, `payment_pending`, `refunded` or `not_a_sale`. Only a `sale` counts.
      - name: is_exact
        data_type: boolean
        description: True if the status matches only exactly as it is written here, as Sitecore CDP's `UNKNOWN` does.
