-- What a customer has bought, and what they might.
with own as (
    select * exclude (cross_sell_opportunity) from customer_product_insights where {condition}
),

offers as (
    select product_id, buyer_share, cross_sell_opportunity from customer_cross_sell where {condition}
),

peers as (
    select product_id, median_quantity
    from segment_products
    where segment is not distinct from (select any_value(segment) from customer_insights where {condition})
),

pairs as (
    from own full join offers using (product_id)
)

select
    pairs.* replace (
        coalesce(pairs.health_class, '{not_bought}') as health_class,
        coalesce(pairs.pricing_opportunity, 0) as pricing_opportunity,
        coalesce(pairs.upsell_opportunity, 0) as upsell_opportunity,
        coalesce(pairs.cross_sell_opportunity, 0) as cross_sell_opportunity
    ),
    coalesce(products.product_name, pairs.product_id, '{none}') as name,
    coalesce(products.category, '{none}') as category,
    products.product_type,
    products.revenue_class,
    peers.median_quantity
from pairs
left join product_insights as products on pairs.product_id = products.product_id
left join peers on pairs.product_id = peers.product_id
