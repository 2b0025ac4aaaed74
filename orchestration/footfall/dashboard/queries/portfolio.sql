-- What a customer has bought in the period, the one before it or the window, and what they might buy.
with opportunities as (
    select
        product_id,
        sum(opportunity) filter (kind = 'pricing') as pricing_opportunity,
        sum(opportunity) filter (kind = 'upsell') as upsell_opportunity,
        sum(opportunity) filter (kind = 'cross_sell') as cross_sell_opportunity
    from customer_opportunities
    where {condition}
    group by product_id
),

ids as (
    select product_id from product_sales
    union
    select product_id from product_health
    union
    select product_id from opportunities
)

select
    ids.product_id,
    coalesce(products.product_name, ids.product_id, {none}) as name,
    coalesce(products.category, {none}) as category,
    products.product_type,
    products.revenue_class,
    sales.* exclude (product_id),
    health.revenue as window_revenue,
    health.revenue_trend,
    health.margin_trend,
    health.volume_trend,
    health.revenue_trend_ytd,
    health.margin_trend_ytd,
    health.volume_trend_ytd,
    health.health_score,
    if(health.health_class = {unrated}, null, health.health_score) as health_rank,
    coalesce(health.health_class, {not_bought}) as health_class,
    coalesce(opportunities.pricing_opportunity, 0) as pricing_opportunity,
    coalesce(opportunities.upsell_opportunity, 0) as upsell_opportunity,
    coalesce(opportunities.cross_sell_opportunity, 0) as cross_sell_opportunity
from ids
left join product_sales as sales on ids.product_id is not distinct from sales.product_id
left join product_health as health on ids.product_id is not distinct from health.product_id
left join opportunities on ids.product_id = opportunities.product_id
left join product_names as products on ids.product_id = products.product_id
