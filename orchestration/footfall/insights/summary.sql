select as_of_date, start_date, is_pinned, currency, (select count(*) from customer_insights) as customers, totals.*
from insights_window, (
    select
        coalesce(sum(line_count), 0)::bigint as line_count,
        coalesce(sum(revenue), 0) as revenue,
        coalesce(sum(revenue) filter (customer_id is null), 0) as revenue_without_customer
    from customer_product_monthly
) as totals
