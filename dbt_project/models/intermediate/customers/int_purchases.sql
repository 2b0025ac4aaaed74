{{ config(materialized='working_table') }}

with totals as (
    select
        customer_id,
        product_id,
        sum(revenue)::decimal(18, 4) as revenue,
        sum(quantity)::decimal(18, 4) as quantity
    from {{ ref('customer_product_monthly') }}
    group by customer_id, product_id
)

{{ with_segment('totals') }}
