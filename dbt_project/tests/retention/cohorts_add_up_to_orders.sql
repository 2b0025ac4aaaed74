{{ config(meta={'dagster': {'ref': {'name': 'customer_cohorts'}}}) }}

select sum(revenue) as surplus_revenue
from (
    select revenue from {{ ref('customer_cohorts') }}
    union all
    select -revenue from {{ ref('fct_orders') }}
    where customer_id is not null
)
where {{ is_up_to_date(ref('customer_cohorts')) }} and {{ orders_are_replaced() }}
having surplus_revenue <> 0
