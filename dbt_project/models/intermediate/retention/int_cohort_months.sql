{{ config(schema='internal') }}

with orders as not materialized (
    select * from {{ ref('fct_orders') }}
),

months as (
    select
        customer_id,
        {{ month_of('order_date') }} as order_month,
        count_if(not is_return) as orders,
        min(placed_at) filter (not is_return) as first_placed_at,
        min(session_id) filter (order_number = 1) as first_order_session_id,
        sum(revenue) as revenue,
        sum(margin) as margin,
        sum(revenue_with_margin) as revenue_with_margin
    from orders
    where customer_id is not null
    group by all
),

customers as (
    select
        customer_id,
        -- A customer who has only returned goods is never active, but their money has to stand somewhere.
        coalesce(min(order_month) filter (orders > 0), min(order_month)) as cohort_month,
        min(first_placed_at) as first_placed_at,
        min(first_order_session_id) as first_order_session_id
    from months
    group by customer_id
),

-- A visit after the first order did not win the customer. Crediting it would flatter its channel, since only those
-- who stay come back to visit.
origins as (
    select
        customers.customer_id,
        customers.cohort_month,
        visitors.first_session_id,
        coalesce(visitors.first_channel, '(no visit)') as first_channel
    from customers
    left join {{ ref('int_visitor_cohorts') }} as visitors
        on
            customers.customer_id = visitors.person_id
            and (
                customers.first_placed_at >= visitors.first_seen_at
                or customers.first_order_session_id = visitors.first_session_id
            )
),

{%- set today = "date '" ~ fact('today', '9999-12-31') ~ "'" %}

-- As in the insights, a month is whole once the sales reach its last day. That day must be over, too.
data_end as (
    select least(newest_date + 1, {{ today }}) as end_date
    from ({{ newest_day_apart_from_strays('orders', 'order_date') }})
)

select
    origins.first_session_id,
    origins.first_channel,
    origins.cohort_month,
    greatest(date_diff('month', origins.cohort_month, months.order_month), 0)::integer as months_since,
    date_diff('month', origins.cohort_month, data_end.end_date)::integer as complete_months,
    count_if(months.orders > 0)::bigint as active,
    sum(months.orders)::bigint as orders,
    sum(months.revenue) as revenue,
    sum(months.margin) as margin,
    sum(months.revenue_with_margin) as revenue_with_margin
from months
inner join origins using (customer_id)
cross join data_end
group by all
