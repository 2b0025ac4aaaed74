{{ config(materialized='by_month', schema='internal', tags=['footfall_insights']) }}

select
    product_id,
    {{ month_of('order_date') }} as pricing_month,
    product_name,
    max(ordered_at) as latest_at
from {{ ref('fct_order_items') }}
where product_name is not null and {{ in_due_months('ordered_at') }}
group by all
