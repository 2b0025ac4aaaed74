with customers as (
    {{ with_health(ref('int_customer_sums')) }}
),

opportunities as (
    select
        customer_id,
        any_value(segment) as segment,
        sum(pricing_opportunity) as pricing_opportunity,
        sum(upsell_opportunity) as upsell_opportunity,
        sum(if(is_bought, cross_sell_value, 0)) as cross_sell_taken
    from ({{ with_opportunities(ref('int_purchases')) }})
    group by customer_id
),

-- Cross-sell is what the segment's popular products are worth, less those already bought. So no customer is ever
-- paired with a product that they lack.
cross_sell as (
    select
        segment,
        sum(cross_sell_value) as cross_sell_value
    from {{ ref('segment_products') }}
    group by segment
)

select
    customers.customer_id,
    attributes.customer_name,
    attributes.customer_group,
    opportunities.segment,
    {{ health_columns('customers') }},
    {{ share_class(
        'customers.revenue', 'customers.customer_id', setting('insights.revenue_class_shares', []), 'ABCD'
    ) }} as revenue_class,
    opportunities.pricing_opportunity,
    opportunities.upsell_opportunity,
    coalesce(cross_sell.cross_sell_value, 0) - opportunities.cross_sell_taken as cross_sell_opportunity
from customers
inner join {{ ref('dim_customers') }} as attributes on customers.customer_id = attributes.customer_id
inner join opportunities on customers.customer_id = opportunities.customer_id
left join cross_sell on opportunities.segment is not distinct from cross_sell.segment
