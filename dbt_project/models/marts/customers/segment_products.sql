{%- set lower = setting('insights.benchmark_quantile') %}

-- Most products have too few buyers among any one group of peers, and are counted far faster than sorted.
with common as (
    select
        peer_group,
        product_id
    from {{ ref('int_purchases') }}
    group by peer_group, product_id
    having count(*) >= {{ setting('insights.min_peers') }}
),

goods as (
    select common.* from common
    anti join {{ ref('product_insights') }} as products
        on common.product_id = products.product_id and products.is_probably_not_goods
),

products as (
    select
        peer_group,
        product_id,
        count(*) as buyers,
        median(revenue / quantity) as unit_price,
        quantile_cont(quantity, [{{ lower }}, 0.5]) as quantities,
        quantile_cont(revenue, [{{ lower }}, 0.5]) as revenues
    from {{ ref('int_purchases') }}
    semi join goods using (peer_group, product_id)
    group by peer_group, product_id
),

peer_groups as (
    select distinct
        peer_group,
        segment,
        size_band,
        peers
    from {{ ref('int_customer_peers') }}
)

select
    peer_groups.segment,
    peer_groups.size_band,
    products.product_id,
    products.buyers,
    products.buyers / peer_groups.peers as buyer_share,
    products.unit_price,
    products.quantities[2] as median_quantity,
    products.revenues[2] as median_revenue,
    products.quantities[1] as benchmark_quantity,
    {{ setting('insights.bulk_factor') }} * median_quantity as bulk_quantity,
    products.revenues[1] as benchmark_revenue,
    if(buyer_share >= {{ setting('insights.cross_sell_share') }}, benchmark_revenue * buyer_share, 0)::decimal(18, 4)
        as cross_sell_value,
    row_number() over (
        partition by products.peer_group order by products.buyers desc, benchmark_revenue desc, products.product_id asc
    )::integer as popularity_rank,
    products.peer_group
from products
inner join peer_groups on products.peer_group = peer_groups.peer_group
