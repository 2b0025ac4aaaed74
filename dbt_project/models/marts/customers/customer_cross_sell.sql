{{ config(materialized='pinned_view') }}

-- One grouping, through which a filter on the customer reaches the monthly sales.
with offers as (
    select
        customers.customer_id,
        popular.product_id,
        popular.buyer_share,
        popular.cross_sell_value
    from {{ ref('customer_insights') }} as customers
    inner join {{ ref('segment_products') }} as popular on customers.segment is not distinct from popular.segment
    where popular.cross_sell_value > 0
    union all by name
    select
        customer_id,
        product_id,
        revenue,
        quantity
    from {{ ref('customer_product_monthly') }}
),

pairs as (
    select
        customer_id,
        product_id,
        {{ each_column(['buyer_share', 'cross_sell_value'], 'max($)') }},
        {{ each_column(['revenue', 'quantity'], 'coalesce(sum($), 0)') }}
    from offers
    group by customer_id, product_id
)

select
    customer_id,
    product_id,
    buyer_share,
    cross_sell_value as cross_sell_opportunity
from ({{ with_segment('pairs') }})
where cross_sell_value > 0 and not is_bought
