{{ config(meta={'dagster': {'ref': {'name': 'customer_insights'}}}) }}

with monthly as (
    select * from {{ ref('customer_product_monthly') }}
    where customer_id is not null
)

{{ differing_totals(ref('customer_insights'), ref('customer_insights'), 'monthly') }}
