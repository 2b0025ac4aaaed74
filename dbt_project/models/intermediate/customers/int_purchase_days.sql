{{ config(materialized='by_month', schema='internal') }}

{% call(is_due, month) for_changed_months() %}
    select
        customer_id,
        {{ month }} as pricing_month,
        -- A month's days fit into the bits of one number. The lowest is the 1st.
        bit_or(1::bigint << (order_date - {{ month }}))::integer as day_bits,
        arg_min(revenue, order_date)::decimal(18, 4) as first_day_revenue
    from (
        select
            customer_id,
            order_date,
            sum(revenue) as revenue
        from {{ ref('int_order_parts') }}
        where {{ is_due }} and _left_out_reason is null and customer_id is not null
        group by customer_id, order_date
    )
    where revenue > 0
    group by all
{% endcall %}
