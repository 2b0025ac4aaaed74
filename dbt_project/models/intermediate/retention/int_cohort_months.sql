{{ config(schema='internal') }}

with changes as (
    select
        *,
        {{ month_of('order_date') }} as pricing_month
    from {{ ref('int_split_orders') }}
),

counted_months as (
    select * from {{ ref('int_customer_months') }}
    where _is_counted
),

counted_days as (
    select * from {{ ref('int_sales_days') }}
    where left_out_reason is null
),

months as (
    {{ order_totals('customer_id, pricing_month', 'counted_months', 'changes') }}
),

days as (
    {{ order_totals('order_date', 'counted_days', 'changes') }}
),

customers as (
    select
        customer_id,
        -- A customer who has only returned goods is never active, but their money has to stand somewhere.
        coalesce(min(pricing_month) filter (orders > 0), min(pricing_month)) as cohort_month
    from months
    group by customer_id
),

first_orders as (
    select
        customer_id,
        min(placed_at) filter (not is_return) as placed_at,
        min(session_id) filter (is_first) as session_id
    from {{ ref('int_notable_orders') }}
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
    left join first_orders on customers.customer_id = first_orders.customer_id
    left join {{ ref('int_visitor_cohorts') }} as visitors
        on
            customers.customer_id = visitors.person_id
            and (
                first_orders.placed_at >= visitors.first_seen_at
                or first_orders.session_id = visitors.first_session_id
            )
),

{%- set today = "date '" ~ fact('today', '9999-12-31') ~ "'" %}

-- As in the insights, a month is whole once the sales reach its last day. That day must be over, too.
data_end as (
    select least(newest_date + 1, {{ today }}) as end_date
    from ({{ newest_day_apart_from_strays('days', 'order_date', 'sum(orders_and_returns)') }})
)

select
    origins.first_session_id,
    origins.first_channel,
    origins.cohort_month,
    greatest(date_diff('month', origins.cohort_month, months.pricing_month), 0)::integer as months_since,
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
