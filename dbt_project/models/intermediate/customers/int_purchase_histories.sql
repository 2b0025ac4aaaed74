{{ config(materialized='working_table') }}

{%- set bits_before -%}
    (months.day_bits & ((1::bigint << least(greatest(cutoffs.$ - months.pricing_month, 0), 31)) - 1))
{%- endset %}

-- The backtest stands three months back, and knows nothing of what came after.
with cutoffs as (
    select
        unnest([false, true]) as is_backtest,
        unnest([end_date, end_date - interval 3 month])::date as cutoff_date,
        unnest([end_date - interval 3 month, end_date - interval 6 month])::date as last_quarter_date,
        unnest([90, date_diff('day', end_date - interval 3 month, end_date)])::integer as quarter_days,
        end_date - to_months({{ setting('insights.min_forecast_months') }}) >= comparable_from as has_enough_history
    from {{ ref('insights_window') }}
),

months as (
    select
        months.customer_id,
        cutoffs.is_backtest,
        months.pricing_month,
        months.first_day_revenue,
        {{ bits_before | replace('$', 'cutoff_date') }} as bits,
        {{ bits_before | replace('$', 'last_quarter_date') }} as earlier_bits
    from {{ ref('int_purchase_days') }} as months
    cross join cutoffs
),

purchases as (
    select
        customer_id,
        is_backtest,
        sum(bit_count(bits))::integer as purchase_days,
        sum(bit_count(bits) - bit_count(earlier_bits))::integer as last_quarter_orders,
        -- The lowest bit that is set, and the highest.
        min(pricing_month + bit_count((bits & -bits) - 1)::integer) as first_purchase_date,
        max(pricing_month + floor(log2(bits))::integer) as last_purchase_date,
        arg_min(first_day_revenue, pricing_month) as first_day_revenue
    from months
    where bits > 0
    group by customer_id, is_backtest
),

-- Net of returns, so that an order that was sent back raises no forecast.
revenues as (
    select
        slices.customer_id,
        cutoffs.is_backtest,
        sum(slices.revenue) as revenue,
        sum(if(slices.slice_date >= cutoffs.last_quarter_date, slices.revenue, 0)) as last_quarter_revenue
    from {{ ref('int_customer_slices') }} as slices
    cross join cutoffs
    where slices.slice_date < cutoffs.cutoff_date
    group by all
)

select
    purchases.*,
    (purchases.last_purchase_date - purchases.first_purchase_date)::integer as span_days,
    (cutoffs.cutoff_date - 1 - purchases.first_purchase_date)::integer as age_days,
    revenues.revenue::decimal(18, 4) as revenue,
    revenues.last_quarter_revenue::decimal(18, 4) as last_quarter_revenue,
    cutoffs.quarter_days,
    cutoffs.has_enough_history
from purchases
inner join revenues on purchases.customer_id = revenues.customer_id and purchases.is_backtest = revenues.is_backtest
inner join cutoffs on purchases.is_backtest = cutoffs.is_backtest
