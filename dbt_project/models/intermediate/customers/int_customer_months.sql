{{ config(materialized='by_month', schema='internal', tags=['footfall_insights']) }}

-- Grouping by the attributes too leaves only a few rows for each customer to choose among.
{% call(is_due, month) over_due_months() %}
    select
        customer_id,
        {{ month }} as pricing_month,
        {% for name, _, on_lines in customer_attributes() if on_lines %}  -- noqa: LT02
            {{ on_lines }} as {{ name }},
        {% endfor %}
        is_counted as _is_counted,
        min(ordered_at) as _earliest_at,
        max(ordered_at) as _latest_at,
        {{ line_sums() }}
    from {{ ref('fct_order_items') }}
    where {{ is_due }}
    group by all
{% endcall %}
