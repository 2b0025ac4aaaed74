{{ config(materialized='working_table') }}

{%- set slices -%}
    select
        {{ month_of('slice_date') }} as pricing_month,
        slice_date,
        lead(slice_date, 1, last_day(slice_date) + 1) over (partition by pricing_month order by slice_date) as slice_end
    from (
        select distinct unnest([cut_date, {{ month_of('cut_date') }}]) as slice_date
        from {{ ref('int_periods') }}
        cross join unnest([start_date, end_date, start_year_before, end_year_before]) as ends (cut_date)
        where day(cut_date) > 1
    )
{%- endset %}
{%- set short_slices -%}
    select slice_date, slice_end from ({{ slices }})
    qualify row_number() over (partition by pricing_month order by slice_end - slice_date desc, slice_date) > 1
{%- endset %}
{%- set can_query = execute and model.resource_type != 'unit_test' %}
{%- set with_margin = ['margin', 'revenue_with_margin'] %}
{%- set sums = ['line_count', '_lines_with_margin'] + line_measures() | list %}

-- Whole months are already summed. Where a period begins or ends inside one, its shorter part is read order by order,
-- and the longer part is what remains of the month.
with short_slices as (
    {{ short_slices }}
),

long_slices as (
    select * from ({{ slices }})
    anti join short_slices using (slice_date)
),

short_days as (
    select
        slice_date,
        slice_date + unnest(range(slice_end - slice_date)::integer[]) as order_date
    from short_slices
),

short_sums as materialized (
    select
        customer_id,
        slice_date,
        {{ each_column(sums, 'sum($)') }}
    from {{ ref('int_order_parts') }}
    inner join short_days using (order_date)
    where
        _left_out_reason is null and customer_id is not null
        and {{ in_ranges('ordered_at', run_query(short_slices).rows) if can_query else 'true' }}
    group by customer_id, slice_date
),

months as not materialized (
    select
        customer_id,
        pricing_month,
        {{ sums | join(', ') }}
    from {{ ref('int_customer_months') }}
    where _is_counted and customer_id is not null
),

remainders as (
    select * from months
    union all
    select
        customer_id,
        {{ month_of('slice_date') }} as pricing_month,
        {{ each_column(sums, '-$') }}
    from short_sums
),

slices as (
    select * from short_sums
    union all
    select
        customer_id,
        slice_date,
        {{ each_column(sums, 'sum($)') }}
    from remainders
    inner join long_slices using (pricing_month)
    group by customer_id, slice_date
    union all
    select * from months
    where pricing_month not in (select long_slices.pricing_month from long_slices)
)

select
    customer_id,
    slice_date,
    line_count::bigint as line_count,
    {{ each_column(line_measures() | reject('in', with_margin), '$::decimal(18, 4)') }},
    {{ each_column(with_margin, 'if(_lines_with_margin > 0, $, null)::decimal(18, 4)') }}
from slices
where line_count > 0
