{{ config(meta={'dagster': {'ref': {'name': 'customer_cohorts'}}}) }}

select sum(revenue) as surplus_revenue
from (
    select revenue from {{ ref('customer_cohorts') }}
    union all
    select -revenue from {{ ref('fct_orders') }}
    where customer_id is not null
)
-- The cohorts take most orders from sums, which a replacement of `fct_orders` cannot change. Only then are all read.
where
    {{ is_up_to_date(ref('customer_cohorts')) }}
    and {{ execute and 'model.footfall.fct_orders' not in model.depends_on.nodes }}
having surplus_revenue <> 0
