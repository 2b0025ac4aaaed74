{{ config(tags=['footfall_on_demand'], meta={'dagster': {'ref': {'name': 'customer_product_insights'}}}) }}

with monthly as (
    select * from {{ ref('customer_product_monthly') }}
    where customer_id is not null
)

{{ differing_totals(ref('customer_product_insights'), ref('customer_product_insights'), 'monthly') }}
