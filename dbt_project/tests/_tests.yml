data_tests:
  - name: sessions_hold_every_event
    description: On each day, the events counted in `fct_sessions` and `bot_sessions` add up to the sessions' events.
  - name: traffic_adds_up_to_sessions
    description: >
      On each day, every session dimension without a filter in `traffic_daily` adds up to the totals of `fct_sessions`,
      and the pages' occurrences add up to its page views.
  - name: paths_add_up_to_sessions
    description: >
      Each session with a page view enters the `pages` map of `paths_daily` once, and exits once unless it goes deeper
      than the map. It is not checked if that map has a goal or a filter.
  - name: traffic_seed_rows_have_a_channel_or_a_known_kind
    description: >
      Each row of the seeds `origins` and `mediums` has both its value and a channel, and each row of `url_parameters`
      has the kind `tracking`, `private` or `paid_click`.
  - name: order_items_hold_every_line
    description: >
      No sales line is lost or doubled: the lines in `int_sales_days`, counted or not, are as many as the ingested
      lines, the lines of trackers' refunds and the orders without lines.
  - name: monthly_sales_add_up_to_lines
    description: >
      `customer_product_monthly` has the same total revenue, margin, quantity and number of lines as the lines that
      count in the insights window.
  - name: customer_insights_add_up_to_monthly_sales
    description: >
      `customer_insights` has the same total revenue, margin and quantity as the rows of `customer_product_monthly`
      that have a customer.
  - name: customer_product_insights_add_up_to_monthly_sales
    description: >
      `customer_product_insights` has the same total revenue, margin and quantity as the rows of
      `customer_product_monthly` that have a customer.
  - name: product_insights_add_up_to_monthly_sales
    description: >
      `product_insights` has the same total revenue, margin and quantity as the rows of `customer_product_monthly` that
      have a product.
  - name: customer_tables_agree
    description: >
      Each customer has the same revenue for the insights window in `customer_insights`, `customer_periods`,
      `customer_monthly` and `customer_waterfall`, and the steps of their waterfall add up to its last total.
  - name: cross_sell_adds_up_to_customers
    description: >
      Each customer's rows in `customer_cross_sell` add up to their `cross_sell_opportunity` in `customer_insights`.
  - name: bridges_span_the_two_years
    description: >
      `customer_revenue_bridge` has the same total revenue as `customer_periods`, for the last 12 months and for the 12
      before them.
  - name: profiles_add_up_to_customers
    description: The total revenue in `contact_profiles` equals the total lifetime revenue in `dim_customers`.
