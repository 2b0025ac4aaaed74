{{ config(materialized='pinned_view') }}

with year_before as (
    select
        start_date - interval 12 month >= comparable_from as is_covered,
        {{ local_midnight('start_date - interval 12 month') }} as starts_at,
        {{ local_midnight('start_date') }} as ends_at
    from {{ ref('insights_window') }}
),

sales as (
    select
        customer_id,
        product_id,
        revenue,
        quantity,
        true as is_now
    from {{ ref('customer_product_monthly') }}
    union all
    select
        customer_id,
        product_id,
        revenue,
        quantity,
        false as is_now
    from {{ ref('fct_order_items') }}
    where
        is_counted
        and ordered_at >= (select if(year_before.is_covered, year_before.starts_at, null) from year_before)
        and ordered_at < (select year_before.ends_at from year_before)
),

bridge as (
    {{ revenue_bridge('sales') }}
)

select
    bridge.customer_id,
    {{ each_column(
        ['revenue_year_before', 'price_effect', 'volume_effect', 'mix_effect', 'new_revenue', 'lost_revenue'],
        'if(year_before.is_covered, bridge.$, null)'
    ) }},
    bridge.revenue
from bridge
cross join year_before
