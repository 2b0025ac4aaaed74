{{ config(materialized='pinned_view', tags=['footfall_insights']) }}

with totals as (
    select
        customer_id,
        product_id,
        sum(revenue) as revenue,
        sum(quantity) as quantity
    from {{ ref('customer_product_monthly') }}
    group by customer_id, product_id
),

bought as (
    select * from ({{ with_segment('totals') }})
    where is_bought
)

select
    customers.customer_id,
    popular.product_id,
    popular.buyer_share,
    popular.cross_sell_value as cross_sell_opportunity
from {{ ref('customer_insights') }} as customers
inner join {{ ref('segment_products') }} as popular on customers.segment is not distinct from popular.segment
anti join bought on customers.customer_id = bought.customer_id and popular.product_id = bought.product_id
where popular.cross_sell_value > 0
