{{ config(materialized='working_table') }}

with totals as (
    select
        customer_id,
        product_id,
        sum(revenue) as revenue,
        sum(quantity) as quantity
    from {{ ref('customer_product_monthly') }}
    group by customer_id, product_id
)

select
    totals.customer_id,
    totals.product_id,
    customers.peer_group,
    totals.revenue::decimal(18, 4)::double as revenue,
    totals.quantity::decimal(18, 4)::double as quantity
from totals
inner join {{ ref('int_customer_peers') }} as customers on totals.customer_id = customers.customer_id
where
    totals.product_id is not null and totals.quantity > 0 and totals.revenue > 0
    and customers.size_band is not null and customers.peers >= {{ setting('insights.min_peers') }}
