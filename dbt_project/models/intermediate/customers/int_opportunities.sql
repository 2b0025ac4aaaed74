{{ config(materialized='working_table') }}

{%- set most = setting('insights.cross_sell_products') %}

with compared as materialized (
    select
        own.customer_id,
        own.product_id,
        own.revenue,
        own.quantity,
        benchmarks.unit_price,
        benchmarks.benchmark_quantity,
        benchmarks.bulk_quantity,
        benchmarks.buyers,
        benchmarks.buyer_share,
        benchmarks.popularity_rank
    from {{ ref('int_purchases') }} as own
    inner join {{ ref('segment_products') }} as benchmarks
        on own.peer_group = benchmarks.peer_group and own.product_id = benchmarks.product_id
),

bought as (
    select
        customer_id,
        count(*) as products
    from compared
    group by customer_id
),

-- A customer who has n of the peers' products lacks five of the first n + 5, so no more are looked at.
candidates as (
    select
        customers.customer_id,
        customers.peer_group,
        unnest(range(1, coalesce(bought.products, 0) + {{ most }} + 1))::integer as popularity_rank
    from {{ ref('int_customer_peers') }} as customers
    left join bought on customers.customer_id = bought.customer_id
),

lacking as (
    select
        customer_id,
        peer_group,
        unnest(min(popularity_rank, {{ most }})) as popularity_rank
    from candidates
    anti join compared using (customer_id, popularity_rank)
    group by customer_id, peer_group
),

opportunities as (
    select
        customer_id,
        product_id,
        'pricing' as kind,
        (unit_price * quantity - revenue)::decimal(18, 4) as amount,
        revenue / quantity as own_value,
        unit_price as benchmark,
        buyers,
        buyer_share
    from compared
    -- What peers pay for a dozen says nothing of the right price for thousands.
    where own_value < benchmark and quantity <= bulk_quantity
    union all
    select
        customer_id,
        product_id,
        'upsell' as kind,
        ((benchmark_quantity - quantity) * least(revenue / quantity, unit_price))::decimal(18, 4) as amount,
        quantity as own_value,
        benchmark_quantity as benchmark,
        buyers,
        buyer_share
    from compared
    where own_value < benchmark
    union all
    select
        lacking.customer_id,
        benchmarks.product_id,
        'cross_sell' as kind,
        benchmarks.cross_sell_value as amount,
        null as own_value,
        benchmarks.benchmark_revenue as benchmark,
        benchmarks.buyers,
        benchmarks.buyer_share
    from lacking
    inner join {{ ref('segment_products') }} as benchmarks
        on lacking.peer_group = benchmarks.peer_group and lacking.popularity_rank = benchmarks.popularity_rank
)

select * from opportunities
where amount > 0
