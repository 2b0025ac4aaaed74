{{ config(materialized='working_table') }}

with lines as not materialized (
    select * from {{ source('collection', 'order_items') }}
    where {{ is_in_use('order_items.refund_basis') }}
),

sales as (
    select * from lines
    where
        refund_basis is null
        and status is distinct from 'cancelled'
        and order_id in (
            select refunds.order_id from lines as refunds
            where refunds.refund_basis is not null
        )
    -- Where a shop has the order too, its lines are the ones that count.
    qualify not {{ is_tracker('_source') }} or bool_and({{ is_tracker('_source') }}) over (partition by order_id)
),

products as (
    select
        order_id,
        product_id,
        product_name,
        {{ is_rest_of_order() }} as is_rest,
        max(currency) as currency,
        sum(coalesce(quantity, 1)) as quantity,
        sum(coalesce(revenue, {{ times('unit_price', 'coalesce(quantity, 1)') }})) as revenue
    from sales
    group by order_id, product_id, product_name
)

select
    products.order_id,
    products.product_id,
    products.product_name,
    products.is_rest,
    products.quantity,
    products.revenue,
    coalesce(products.currency, orders.currency) as currency,
    sum(products.revenue) over whole as order_revenue,
    greatest(orders.price, order_revenue) as order_price,
    -- A discount on the whole order is shared by its products.
    least(order_revenue / nullif(sum(products.revenue) filter (not products.is_rest) over whole, 0), 1) as share_paid
from products
left join {{ source('collection', 'orders') }} as orders on products.order_id = orders.order_id
window whole as (partition by products.order_id)
