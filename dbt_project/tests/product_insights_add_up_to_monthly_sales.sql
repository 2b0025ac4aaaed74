{{ config(meta={'dagster': {'ref': {'name': 'product_insights'}}}) }}

with monthly as (
    select * from {{ ref('customer_product_monthly') }}
    where product_id is not null
)

{{ differing_totals(ref('product_insights'), ref('product_insights'), 'monthly') }}
