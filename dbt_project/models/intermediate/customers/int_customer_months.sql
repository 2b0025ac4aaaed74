{{ config(materialized='by_month', schema='internal') }}

-- The attributes are part of the grain, which leaves only a few rows for each customer to choose among.
{% call(is_due, month) for_changed_months() %}
    select
        customer_id,
        {{ month }} as pricing_month,
        {{ customer_attributes() | selectattr(2) | map(attribute=0) | join(', ') }},
        _left_out_reason is null as _is_counted,
        min(if(_has_sale, ordered_at, null)) as _first_sale_at,
        max(if(_has_sale, ordered_at, null)) as _last_sale_at,
        max(ordered_at) as _latest_at,
        {{ part_counts() }},
        {{ each_column(['line_count', '_lines_with_margin'], 'sum($)::bigint') }},
        {{ each_column(line_measures(), 'sum($)::decimal(18, 4)') }}
    from {{ ref('int_order_parts') }}
    where {{ is_due }}
    group by all
{% endcall %}
