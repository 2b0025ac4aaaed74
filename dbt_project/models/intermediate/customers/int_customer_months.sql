{{ config(materialized='by_month', schema='internal', tags=['footfall_insights']) }}

-- Grouping by the attributes too leaves only a few rows for each customer to choose among.
{% call(is_due) over_due_months('ordered_at') %}
    select
        customer_id,
        {{ month_of('order_date') }} as pricing_month,
        {%- for name, _, on_lines in customer_attributes() if on_lines %}
            {{ on_lines }} as {{ name }},
        {%- endfor %}
        max(ordered_at) as _latest_at,
        min(if(is_counted, ordered_at, null)) as _first_order_at,
        max(if(is_counted, ordered_at, null)) as _last_order_at,
        {{ line_sums() }}
    from {{ ref('fct_order_items') }}
    where {{ is_due }}
    group by all
{% endcall %}
