{{ config(materialized='by_month', schema='internal') }}

-- A month's days fit into the bits of one number, so this has no more rows than the customers have months.
{% call(is_due, month) for_changed_months() %}
    select
        customer_id,
        {{ month }} as pricing_month,
        bit_or(1 << (day(order_date) - 1))::integer as day_bits,
        arg_min(revenue, order_date)::decimal(18, 4) as first_day_revenue
    from (
        select
            customer_id,
            order_date,
            sum(revenue) as revenue
        from {{ ref('fct_order_items') }}
        where is_counted and customer_id is not null and {{ is_due }}
        group by customer_id, order_date
    )
    where revenue > 0
    group by all
{% endcall %}
