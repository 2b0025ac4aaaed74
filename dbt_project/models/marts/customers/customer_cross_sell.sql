{{ config(materialized='pinned_view') }}

select
    customer_id,
    product_id,
    buyer_share,
    opportunity as cross_sell_opportunity,
    benchmark as benchmark_revenue,
    peers
from {{ ref('customer_opportunities') }}
where kind = 'cross_sell'
