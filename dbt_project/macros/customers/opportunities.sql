{# Totals by customer and product, with the customer's segment. #}
{% macro with_segment(pairs) -%}
    select
        pairs.*,
        customers.{{ quoted(setting('insights.segment', '')) }} as segment,
        pairs.product_id is not null and pairs.quantity > 0 and pairs.revenue > 0 as is_bought
    from {{ pairs }} as pairs
    inner join {{ ref('dim_customers') }} as customers on pairs.customer_id = customers.customer_id
{%- endmacro %}

{# Those rows compared with their segment's. #}
{% macro with_opportunities(purchases) -%}
    select
        own.*,
        if(own.is_bought, own.revenue::double / own.quantity::double, null) as unit_price,
        peers.unit_price as segment_unit_price,
        if(
            own.is_bought, greatest(0, peers.unit_price * own.quantity::double - own.revenue::double), 0
        )::decimal(18, 4) as pricing_opportunity,
        if(
            own.is_bought,
            greatest(0, peers.median_quantity - own.quantity::double)
            * least(own.revenue::double / own.quantity::double, peers.unit_price),
            0
        )::decimal(18, 4) as upsell_opportunity,
        coalesce(peers.cross_sell_value, 0) as cross_sell_value
    from {{ purchases }} as own
    left join {{ ref('segment_products') }} as peers
        on own.segment is not distinct from peers.segment and own.product_id = peers.product_id
{%- endmacro %}
