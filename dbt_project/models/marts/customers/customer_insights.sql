{{ config(tags=['footfall_insights']) }}

with sums as (
    select
        customer_id,
        segment,
        {{ added_sums() }}
    from {{ ref('int_purchases') }}
    group by customer_id, segment
),

customers as (
    {{ with_health('sums') }}
),

opportunities as (
    select
        customer_id,
        sum(pricing_opportunity) as pricing_opportunity,
        sum(upsell_opportunity) as upsell_opportunity
    from {{ ref('customer_product_insights') }}
    group by customer_id
),

-- Cross-sell is what the segment's popular products are worth, less those already bought. So no customer is ever
-- paired with a product that they lack.
popular as (
    select * from {{ ref('segment_products') }}
    where cross_sell_value > 0
),

on_offer as (
    select
        segment,
        sum(cross_sell_value) as cross_sell_value
    from popular
    group by segment
),

taken as (
    select
        purchases.customer_id,
        sum(popular.cross_sell_value) as cross_sell_value
    from {{ ref('int_purchases') }} as purchases
    inner join popular
        on purchases.segment is not distinct from popular.segment and purchases.product_id = popular.product_id
    where purchases.is_bought
    group by purchases.customer_id
)

select
    customers.customer_id,
    attributes.customer_name,
    attributes.customer_group,
    customers.segment,
    {{ health_columns('customers') }},
    {{ share_class(
        'customers.revenue', 'customers.customer_id', setting('insights.revenue_class_shares', []), 'ABCD'
    ) }} as revenue_class,
    opportunities.pricing_opportunity,
    opportunities.upsell_opportunity,
    coalesce(on_offer.cross_sell_value, 0) - coalesce(taken.cross_sell_value, 0) as cross_sell_opportunity
from customers
inner join {{ ref('dim_customers') }} as attributes on customers.customer_id = attributes.customer_id
inner join opportunities on customers.customer_id = opportunities.customer_id
left join on_offer on customers.segment is not distinct from on_offer.segment
left join taken on customers.customer_id = taken.customer_id
