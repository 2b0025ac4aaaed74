{{ config(materialized='by_month', schema='internal') }}

with months as materialized (
    select
        customer_id,
        pricing_month,
        sum(_day_parts) > bit_count(bit_or(_day_bits)) as has_split_day,
        bit_or(_purchase_bits) as day_bits,
        arg_min(_first_day_revenue, nullif(_purchase_bits & -_purchase_bits, 0)) as first_day_revenue
    from {{ ref('int_line_sums') }}
    where not _is_day and _left_out_reason is null and customer_id is not null
    group by customer_id, pricing_month
),

-- A day whose lines differ in their source, currency or customer attributes was summed in parts, so a return may not
-- have met its sale. Only those customers' lines are summed again, and with none, no line is read.
split_customers as (
    select customer_id from months
    where has_split_day
),

split_days as (
    {% call(is_due, month) for_changed_months() %}
        select
            customer_id,
            order_date,
            sum(revenue) as revenue
        from {{ ref('fct_order_items') }}
        where
            is_counted and {{ is_due }}
            and customer_id in (select split_customers.customer_id from split_customers)
        group by customer_id, order_date
    {% endcall %}
),

purchases as (
    select * exclude (has_split_day) from months
    where customer_id not in (select split_customers.customer_id from split_customers)
    union all
    select
        customer_id,
        {{ month_of('order_date') }} as pricing_month,
        {{ purchase_days('order_date', 'revenue') }}
    from split_days
    group by all
)

select * from purchases
where day_bits > 0
