seeds:
  - name: order_statuses
    description: >
      What the usual statuses of orders mean, in English, German, French, Spanish and Dutch. Words that systems use in
      opposite senses are left off, such as `open`, `new` and `closed` (which in Magento means refunded).
    config:
      schema: internal
      tags: [footfall_list]
      column_types: {status: varchar, status_class: varchar, is_exact: boolean}
    columns:
      - name: status
        description: Matches whatever its case, accents and separators, and with or without WooCommerce's `wc-`.
      - name: status_class
        description: "`sale`, `cancelled`, `payment_pending`, `refunded` or `not_a_sale`."
      - name: is_exact
        description: It matches only as it is written here, as Sitecore CDP's `UNKNOWN` does.
