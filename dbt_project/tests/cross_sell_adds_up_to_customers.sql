{{ config(tags=['footfall_on_demand'], meta={'dagster': {'ref': {'name': 'customer_cross_sell'}}}) }}

select customer_id
from (
    select
        customer_id,
        cross_sell_opportunity
    from {{ ref('customer_cross_sell') }}
    union all
    select
        customer_id,
        -cross_sell_opportunity as cross_sell_opportunity
    from {{ ref('customer_insights') }}
)
where {{ is_up_to_date(ref('customer_insights')) }}
group by customer_id
having sum(cross_sell_opportunity) <> 0
