{{ config(materialized='pinned_view', schema='internal') }}

select
    customer_id,
    product_id,
    ordered_at,
    order_date,
    revenue,
    margin,
    quantity
from {{ ref('fct_order_items') }}
where
    is_counted
    and ordered_at >= (select {{ local_midnight('start_date') }} from {{ ref('insights_window') }})
    and ordered_at < (select {{ local_midnight('end_date') }} from {{ ref('insights_window') }})
