select
    left_out_reason as reason,
    pricing_month,
    source,
    source_currency as currency,
    sum(line_count)::bigint as line_count,
    sum(source_revenue) as source_revenue,
    sum(revenue) as revenue
from {{ ref('int_sales_days') }}
where left_out_reason is not null
group by all
