{{ config(tags=['footfall_insights']) }}

with pairs as (
    {{ with_health(ref('int_purchases')) }}
)

select
    pairs.customer_id,
    pairs.product_id,
    {{ health_columns('pairs') }},
    if(pairs.is_bought, pairs.revenue::double / pairs.quantity::double, null) as unit_price,
    peers.unit_price as segment_unit_price,
    if(pairs.is_bought, greatest(0, peers.unit_price * pairs.quantity::double - pairs.revenue::double), 0)::decimal(
        18, 4
    )
        as pricing_opportunity,
    if(
        pairs.is_bought,
        greatest(0, peers.median_quantity - pairs.quantity::double)
        * least(pairs.revenue::double / pairs.quantity::double, peers.unit_price),
        0
    )::decimal(18, 4) as upsell_opportunity,
    if(pairs.is_bought, 0, coalesce(peers.cross_sell_value, 0))::decimal(18, 4) as cross_sell_opportunity
from pairs
left join {{ ref('segment_products') }} as peers
    on pairs.segment is not distinct from peers.segment and pairs.product_id = peers.product_id
