{{ config(materialized='working_table') }}

{%- set attributes = customer_attributes() | selectattr(2) | list %}
{%- set is_no_return = 'revenue >= 0 and quantity >= 0' %}

-- Reading the lines costs more than summing them, so one pass serves the customers' months, their days and all days.
{% call(is_due, month) for_changed_months() %}  -- noqa: PRS
    select
        grouping(_order_date) = 0 as _is_day,
        {{ month | replace('order_date', '_order_date') }} as pricing_month,
        _left_out_reason,
        customer_id,
        {{ attributes | map(attribute=0) | join(', ') }},
        _order_date,
        _source,
        _source_currency,
        {{ '_unknown_status' if has_statuses() else 'null::varchar' }} as _unknown_status,
        min(_first_sale_at) as _first_sale_at,
        {{ each_column(['_last_sale_at', '_latest_at'], 'max($)') }},
        sum(_source_revenue) as _source_revenue,
        sum(_checksum)::decimal(38, 0) as _checksum,
        count(*) as _day_parts,
        bit_or({{ day_bit('_order_date') }}) as _day_bits,
        {{ purchase_days('_order_date', 'customer_days.revenue') }},
        {{ each_column(['line_count', '_lines_with_margin'], 'sum($)::bigint') }},
        {{ each_column(line_measures(), 'sum($)') }}
    from (
        select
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
            {% endif %}
            min(if({{ is_no_return }}, ordered_at, null)) as _first_sale_at,
            max(if({{ is_no_return }}, ordered_at, null)) as _last_sale_at,
            max(ordered_at) as _latest_at,
            sum(source_revenue) as _source_revenue,
            sum(hash(customer_id, product_id, revenue, margin, quantity)) as _checksum,
            {{ line_sums() }}
        from {{ ref('fct_order_items') }}
        where {{ is_due }}
        group by all
    ) as customer_days
    group by
        grouping sets (
            (pricing_month, _left_out_reason, customer_id, {{ attributes | map(attribute=0) | join(', ') }}),
            (pricing_month, _left_out_reason, _order_date, _source, _source_currency{{ ', _unknown_status' if has_statuses() }})
        )
{% endcall %}
