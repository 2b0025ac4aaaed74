{{ config(materialized='pinned_view') }}

with sums as (
    {{ yearly_sums(ref('customer_product_monthly'), 'customer_id, product_id') }}
),

pairs as (
    {{ with_health('sums') }}
),

opportunities as (
    {{ opportunities_by('customer_id, product_id') }}
)

select
    pairs.customer_id,
    pairs.product_id,
    {{ health_columns('pairs') }},
    if(
        pairs.product_id is not null and pairs.quantity > 0 and pairs.revenue > 0,
        pairs.revenue::double / pairs.quantity::double,
        null
    ) as unit_price,
    benchmarks.unit_price as segment_unit_price,
    {{ each_column(
        ['pricing_opportunity', 'upsell_opportunity', 'cross_sell_opportunity'],
        'coalesce(opportunities.$, 0)::decimal(18, 4)'
    ) }},
    benchmarks.benchmark_quantity,
    benchmarks.buyers as peers,
    {{ health_evidence_columns('pairs') }}
from pairs
inner join {{ ref('customer_insights') }} as customers on pairs.customer_id = customers.customer_id
left join {{ ref('segment_products') }} as benchmarks
    on
        customers.segment is not distinct from benchmarks.segment and customers.size_band = benchmarks.size_band
        and pairs.product_id = benchmarks.product_id
left join opportunities on pairs.customer_id = opportunities.customer_id and pairs.product_id = opportunities.product_id
