{{ config(schema='internal') }}

with lines as not materialized (
    select
        order_id,
        ordered_at,
        customer_id,
        contact_lookup,
        product_id,
        revenue,
        status_class,
        row(
            customer_id, contact_lookup, product_id, currency, abs(revenue),
            -- An amount alone says too little about the lines of another source.
            if(coalesce(customer_id, contact_lookup, product_id) is null, source, null)
        ) as match_key
    from {{ ref('stg_order_items') }}
    where {{ has_statuses() }} and _tracker_reason is null and coalesce(status_class, 'refunded') = 'refunded'
),

returns as materialized (
    select * from lines
    where revenue < 0
),

-- A sale with a return in its own order has been taken back there.
refunded as (
    select
        match_key,
        min(ordered_at) as first_sold_at,
        count(*) as sales
    from lines
    anti join returns using (order_id)
    where revenue > 0 and status_class = 'refunded'
    group by match_key
),

matched as (
    select returns.*
    from returns
    inner join refunded on returns.match_key = refunded.match_key and returns.ordered_at >= refunded.first_sold_at
    anti join lines on returns.order_id = lines.order_id and lines.revenue > 0
    qualify
        count(*) over (partition by returns.match_key order by returns.ordered_at, returns.order_id) <= refunded.sales
)

select distinct
    order_id,
    ordered_at,
    customer_id,
    contact_lookup,
    product_id,
    revenue
from matched
