data_tests:
  - name: attributed_revenue_adds_up_to_lines
    description: >
      Under every model, the revenue in `attribution_daily` equals that of all counted lines. If you have replaced
      `fct_orders`, each day's also equals that of its orders.
