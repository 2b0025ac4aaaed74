{{ config(meta={'dagster': {'ref': {'name': 'attribution_daily'}}}) }}

{%- set orders = ref('fct_orders') %}

with attributed as (
    select
        model,
        sum(revenue) as revenue,
        sum(abs(revenue)) as turnover
    from {{ ref('attribution_daily') }}
    group by model
),

counted as (
    select coalesce(sum(revenue), 0) as revenue from {{ ref('int_sales_days') }}
    where left_out_reason is null
)

select
    models.model,
    attributed.revenue as attributed_revenue,
    counted.revenue as counted_revenue
from unnest({{ text_list(attribution_models()) }}) as models (model)
cross join counted
left join attributed on models.model = attributed.model
where
    {{ is_up_to_date(ref('attribution_daily')) }}
    -- Shares are floats, which hold about 15 digits.
    and abs(coalesce(attributed.revenue, 0) - counted.revenue) > 0.001 + 1e-12 * coalesce(attributed.turnover, 0)
{%- if orders_are_replaced() %}
    union all
    select
        'any, on ' || order_date as model,
        sum(attributed) as attributed_revenue,
        sum(ordered) as counted_revenue
    from (
        select order_date, revenue as attributed from {{ ref('attribution_daily') }} where model = 'linear'
        union all by name
        select order_date, revenue as ordered from {{ orders }}
    )
    where {{ is_up_to_date(ref('attribution_daily')) }}
    group by order_date
    having abs(coalesce(attributed_revenue, 0) - coalesce(counted_revenue, 0)) > 0.001 + 1e-12 * coalesce(sum(abs(attributed)), 0)
{%- endif %}
