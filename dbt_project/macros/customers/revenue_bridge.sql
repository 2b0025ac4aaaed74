{# How each customer's revenue got from one period to the next. `sales` has customer_id, product_id, revenue, quantity,
   and is_now, which is false for the earlier period. #}
{% macro revenue_bridge(sales) -%}
    with products as (
        select
            customer_id,
            sum(if(is_now, revenue, null)) as revenue_now,
            sum(if(is_now, null, revenue)) as revenue_before,
            sum(if(is_now, quantity, null)) as quantity_now,
            sum(if(is_now, null, quantity)) as quantity_before,
            product_id is not null and quantity_now > 0 and quantity_before > 0 and revenue_before > 0 as has_two_prices
        from {{ sales }}
        where customer_id is not null
        group by customer_id, product_id
    ),

    customers as (
        select
            customer_id,
            coalesce(sum(revenue_before), 0) as revenue_year_before,
            coalesce(sum(revenue_now), 0) as revenue,
            coalesce(sum(if(revenue_before is null, revenue_now, null)), 0) as new_revenue,
            coalesce(-sum(if(revenue_now is null, revenue_before, null)), 0) as lost_revenue,
            coalesce(sum(
                revenue_now - if(has_two_prices, revenue_before * (quantity_now / quantity_before), null)::decimal(18, 4)
            ), 0) as price_effect,
            -- Without two prices to compare, all of a change is one of volume.
            coalesce(sum(if(has_two_prices, null, revenue_now - revenue_before)), 0) + coalesce(
                sum(if(has_two_prices, revenue_before, null))
                * (sum(if(has_two_prices, quantity_now, null)) / sum(if(has_two_prices, quantity_before, null)) - 1),
                0
            )::decimal(18, 4) as volume_effect
        from products
        group by customer_id
    )

    select
        customer_id,
        revenue_year_before,
        price_effect,
        volume_effect,
        -- What the shift among products has brought, which also takes up the rounding of the other effects.
        revenue - revenue_year_before - price_effect - volume_effect - new_revenue - lost_revenue as mix_effect,
        new_revenue,
        lost_revenue,
        revenue
    from customers
{%- endmacro %}
