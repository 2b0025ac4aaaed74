{{ config(materialized='by_month', schema='internal', meta={'is_read_by_month': true}) }}

{%- set attributes = customer_attributes() | selectattr(2) | list %}

-- Reading the lines costs more than summing them, so this one pass serves the orders, the customers and the days.
{% call(is_due, month) for_changed_months() %}  -- noqa: PRS
    select
        coalesce(_sent_id, 'order-' || md5(concat_ws(' ', epoch_us(ordered_at), customer_id))[:20]) as order_id,
        {{ local_date('ordered_at') }} as order_date,
        {{ month }} as pricing_month,
        {{ is_return('_top_sign', 'revenue') }} as _is_return,
        * exclude (_sent_id)
    from (
        select
            order_id as _sent_id,
            ordered_at,
            customer_id,
            {% for name, _, on_lines in attributes %}  -- noqa: LT02
                {{ on_lines }} as {{ name }},
            {% endfor %}
            left_out_reason as _left_out_reason,
            source as _source,
            source_currency as _source_currency,
            {{ if_joined(has_statuses(), "if(left_out_reason = 'unknown_status', status, null)") }}::varchar
                as _unknown_status,
            sign(max(revenue)) as _top_sign,
            bool_or(revenue >= 0 and quantity >= 0) as _has_sale,
            sum(source_revenue)::decimal(18, 4) as _source_revenue,
            (sum(hash(customer_id, product_id, revenue, margin, quantity)) & {{ 2 ** 63 - 1 }})::bigint as _checksum,
            count(*)::integer as line_count,
            count(margin)::integer as _lines_with_margin,
            {% for name, amount in line_measures().items() %}  -- noqa: LT02
                sum({{ amount }})::decimal(18, 4) as {{ name }}{{ ',' if not loop.last }}  -- noqa: LT02
            {% endfor %}
        from {{ ref('fct_order_items') }}
        where {{ is_due }}
        group by all
    )
{% endcall %}
