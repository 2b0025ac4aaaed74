{# A query for the Stripe payments that look like those of a shop's orders: the same buyer at about the same time, for
   the order's revenue plus some tax and shipping. Stripe's lines are the ones with the id `payment`. #}
{% macro repeated_payments(most_seconds_apart=600, most_times_revenue=1.5) -%}
    with lines as not materialized (
        select
            *,
            lower(email) as buyer
        from {{ source('collection', 'order_items') }}
        where
            {{ is_in_use('order_items.email') }} and {{ setting('insights.stripe_sales') != 'separate' }}
            and email is not null and not {{ is_tracker('_source') }}
    ),

    payments as materialized (
        select * from lines
        where ends_with(line_id, 'payment')
    ),

    orders as (
        select
            _source,
            buyer,
            min(ordered_at) as ordered_at,
            sum(coalesce(revenue, unit_price * coalesce(quantity, 1))) as revenue
        from lines
        semi join payments using (buyer)
        where _source not in (select payments._source from payments)
        group by _source, buyer, order_id
    )

    select distinct
        payments._source as source,
        payments.order_id,
        orders._source as shop
    from payments
    inner join orders on payments.buyer = orders.buyer
    where
        abs(epoch(payments.ordered_at) - epoch(orders.ordered_at)) <= {{ most_seconds_apart }}
        and payments.revenue between orders.revenue and orders.revenue * {{ most_times_revenue }}
{%- endmacro %}
