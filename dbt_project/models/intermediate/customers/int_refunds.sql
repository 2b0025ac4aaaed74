{{ config(materialized='working_table') }}

with sales as (
    select
        order_id,
        max(currency) as currency,
        max(order_revenue) as order_revenue,
        max(order_price) as order_price
    from {{ ref('int_refunded_sales') }}
    group by order_id
),

sent as (
    select
        order_id,
        ordered_at,
        refund_basis,
        max(customer_id) as customer_id,
        max(currency) as currency,
        max(_source) as _source,
        coalesce(min(line_id) filter (is_rest), min(line_id) || '-rest') as rest_line_id,
        bool_or(not is_rest) as has_products,
        sum(stated) as total,
        sum(stated) filter (not is_rest) as stated_worth,
        -- A price of nothing is one that was not sent.
        sum(coalesce(nullif(stated, 0), paid_for)) filter (not is_rest) as worth,
        if(
            bool_and(is_rest or stated <> 0 or paid_for is not null),
            sum(least(nullif(stated, 0), paid_for)) filter (not is_rest), null
        ) as paid_for
    from {{ ref('int_refund_items') }}
    group by order_id, ordered_at, refund_basis
),

asked as (
    select
        sent.*,
        sales.order_revenue,
        case
            when sent.refund_basis = 'items' then sent.worth
            when sent.refund_basis = 'net' or sent.total = sent.stated_worth then sent.total
            when sent.total >= sales.order_price or sent.total = sales.order_revenue then sales.order_revenue
            -- What a total has beyond its products is tax and shipping. Otherwise it has its order's share of those.
            when sent.total >= sent.paid_for then sent.paid_for
            else sent.total * coalesce(sales.order_revenue / nullif(sales.order_price, 0), 1)
        end::decimal(18, 4) as asked
    from sent
    left join sales on sent.order_id = sales.order_id and coalesce(sent.currency = sales.currency, true)
),

running as (
    select
        *,
        sum(asked) over (partition by order_id, order_revenue order by ordered_at, refund_basis) as asked_so_far
    from asked
)

select
    order_id,
    ordered_at,
    refund_basis,
    customer_id,
    currency,
    _source,
    rest_line_id,
    has_products,
    -- An order never gives back more than it earned.
    if(
        asked is null, null, least(asked_so_far, order_revenue) - least(asked_so_far - asked, order_revenue)
    )::decimal(18, 4) as amount,
    coalesce(amount = order_revenue and amount > 0, false) as is_whole,
    coalesce(amount = 0 and asked > 0, false) as is_in_excess
from running
