{{ config(tags=['footfall_insights']) }}

select
    left_out_reason as reason,
    date_trunc('month', order_date)::date as pricing_month,
    source,
    source_currency as currency,
    count(*) as line_count,
    sum(source_revenue) as source_revenue,
    sum(revenue) as revenue
from {{ ref('fct_order_items') }}
where not is_counted
group by all
