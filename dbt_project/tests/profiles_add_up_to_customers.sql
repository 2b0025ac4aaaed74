{{ config(meta={'dagster': {'ref': {'name': 'contact_profiles'}}}) }}

select sum(revenue) as surplus_revenue
from (
    select revenue from {{ ref('contact_profiles') }}
    union all
    select -lifetime_revenue from {{ ref('dim_customers') }}
)
where {{ is_up_to_date(ref('contact_profiles')) }}
having surplus_revenue <> 0
