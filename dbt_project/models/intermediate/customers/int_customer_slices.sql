{{ config(materialized='working_table') }}

{%- set cuts -%}
    select distinct cut_date, {{ month_of('cut_date') }} as pricing_month
    from {{ ref('int_periods') }}
    cross join unnest([start_date, end_date, start_year_before, end_year_before]) as ends (cut_date)
    where day(cut_date) > 1
{%- endset %}
{%- set looks_ahead = execute and model.resource_type != 'unit_test' %}

-- Whole months are already summed. Only those in which a period begins or ends are read line by line.
with cuts as (
    {{ cuts }}
),

cut_days as (
    select
        (pricing_month + days_in)::date as order_date,
        max(if(cut_date <= pricing_month + days_in, cut_date, pricing_month)) as slice_date
    from cuts
    cross join unnest(range(day(last_day(pricing_month)))::integer[]) as days (days_in)
    group by all
)

select
    customer_id,
    slice_date,
    {{ line_sums() }}
from {{ ref('fct_order_items') }}
inner join cut_days using (order_date)
where
    is_counted and customer_id is not null
    and {{ in_months('ordered_at', run_query(cuts).columns[1].values_distinct()) if looks_ahead else 'true' }}
group by customer_id, slice_date
union all
select
    customer_id,
    pricing_month as slice_date,
    line_count,
    {{ line_measures() | join(', ') }}
from {{ ref('int_customer_months') }}
where
    _is_counted and customer_id is not null
    and pricing_month not in (select cuts.pricing_month from cuts)
