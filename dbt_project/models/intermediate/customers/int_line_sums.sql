{{ config(materialized='working_table') }}

{%- set attributes = customer_attributes() | selectattr(2) | list %}
{%- set is_no_return = 'revenue >= 0 and quantity >= 0' %}

-- Reading the lines costs more than summing them, so one pass serves both the customers' months and the days.
{% call(is_due, month) for_changed_months() %}  -- noqa: PRS
    select
        grouping(order_date) = 0 as _is_day,
        {{ month }} as pricing_month,
        left_out_reason as _left_out_reason,
        customer_id,
        {% for name, _, on_lines in attributes %}  -- noqa: LT02
            {{ on_lines }} as {{ name }},
        {% endfor %}
        order_date as _order_date,
        source as _source,
        source_currency as _source_currency,
        {% if has_statuses() %}
            if(left_out_reason = 'unknown_status', status, null) as _unknown_status,
        {% else %}
            null::varchar as _unknown_status,
        {% endif %}
        min(if({{ is_no_return }}, ordered_at, null)) as _first_sale_at,
        max(if({{ is_no_return }}, ordered_at, null)) as _last_sale_at,
        max(ordered_at) as _latest_at,
        sum(source_revenue) as _source_revenue,
        sum(hash(customer_id, product_id, revenue, margin, quantity))::decimal(38, 0) as _checksum,
        {{ line_sums() }}
    from {{ ref('fct_order_items') }}
    where {{ is_due }}
    group by
        grouping sets (
            (pricing_month, left_out_reason, customer_id, {{ attributes | map(attribute=2) | join(', ') }}),
            (pricing_month, left_out_reason, order_date, source, source_currency{{ ', _unknown_status' if has_statuses() }})
        )
{% endcall %}
