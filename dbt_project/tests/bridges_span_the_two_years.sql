{{ config(tags=['footfall_on_demand'], meta={'dagster': {'ref': {'name': 'customer_revenue_bridge'}}}) }}

with periods as (
    select * from {{ ref('customer_periods') }}
    where period = 'L12M' and (is_active or revenue_year_before <> 0)
)

{{ differing_totals(
    ref('customer_periods'), ref('customer_revenue_bridge'), 'periods', ['revenue', 'revenue_year_before']
) }}
