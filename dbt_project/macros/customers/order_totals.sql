{# Aggregates over rows of `int_order_parts`, which count each part as an order. #}
{% macro part_counts() -%}
    count(*)::integer as _parts,
    count(if(_is_return, null, 1))::integer as _sale_parts,
    count(margin)::integer as _parts_with_margin
{%- endmacro %}


{# Orders summed by some columns, without reading each of them. `sums` has sums of parts, with their `part_counts`.
   `changes` has single orders, each with a `sign` that says whether to add it or to take it off. #}
{% macro order_totals(keys, sums, changes) -%}
    select
        {{ keys }},
        sum(_parts)::bigint as orders_and_returns,
        sum(_sale_parts)::bigint as orders,
        sum(revenue) as revenue,
        if(sum(_parts_with_margin) > 0, sum(margin), null) as margin,
        coalesce(sum(revenue_with_margin), 0) as revenue_with_margin
    from (
        select {{ keys }}, _parts, _sale_parts, _parts_with_margin, revenue, margin, revenue_with_margin
        from {{ sums }}
        union all
        select
            {{ keys }}, sign, if(is_return, 0, sign), if(margin is null, 0, sign),
            sign * revenue, sign * margin, sign * revenue_with_margin
        from {{ changes }}
    )
    group by {{ keys }}
    having sum(_parts) > 0
{%- endmacro %}
