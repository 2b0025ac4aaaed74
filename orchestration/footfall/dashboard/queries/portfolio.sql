-- What a customer has bought, and what they might.
with own as (
    from customer_product_insights where {condition}
),

-- Read here, since customer_cross_sell would go through the purchases a second time.
peers as (
    select products.product_id, products.median_quantity, products.buyer_share, products.cross_sell_value
    from segment_products as products
    semi join (from customer_insights where {condition}) as customer
        on products.segment is not distinct from customer.segment
),

pairs as (
    from own
    full join peers using (product_id)
    where own.customer_id is not null or peers.cross_sell_value > 0
)

select
    pairs.* replace (
        coalesce(pairs.health_class, '{not_bought}') as health_class,
        coalesce(pairs.pricing_opportunity, 0) as pricing_opportunity,
        coalesce(pairs.upsell_opportunity, 0) as upsell_opportunity,
        coalesce(pairs.cross_sell_opportunity, pairs.cross_sell_value, 0) as cross_sell_opportunity
    ),
    coalesce(products.product_name, pairs.product_id, '{none}') as name,
    coalesce(products.category, '{none}') as category,
    products.product_type,
    products.revenue_class
from pairs
left join product_insights as products on pairs.product_id = products.product_id
