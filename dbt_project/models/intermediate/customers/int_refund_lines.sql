{{ config(schema='internal') }}

with refunds as (
    select * from {{ ref('int_refunds') }}
    where not is_in_excess
),

products as (
    select
        order_id,
        ordered_at,
        refund_basis,
        line_id,
        product_id,
        product_name,
        quantity,
        -coalesce(nullif(stated, 0), sold_for, if(refund_basis = 'items', null, 0))::decimal(18, 4) as revenue
    from {{ ref('int_refund_items') }}
    where not is_rest
    union all
    -- A refund of everything takes back the sale's products, though it names none.
    select
        refunds.order_id,
        refunds.ordered_at,
        refunds.refund_basis,
        concat_ws('-', refunds.rest_line_id, sales.product_id, sales.product_name) as line_id,
        sales.product_id,
        sales.product_name,
        -sales.quantity as quantity,
        -sales.revenue as revenue
    from refunds
    inner join {{ ref('int_refunded_sales') }} as sales on refunds.order_id = sales.order_id
    where refunds.is_whole and not refunds.has_products and not sales.is_rest
),

product_sums as (
    select
        order_id,
        ordered_at,
        refund_basis,
        coalesce(sum(revenue), 0) as revenue
    from products
    group by order_id, ordered_at, refund_basis
),

remainders as (
    select
        order_id,
        ordered_at,
        refund_basis,
        refunds.rest_line_id as line_id,
        {{ rest_of_order() }} as product_name,
        if(product_sums.revenue is null, -1, 0) as quantity,
        -refunds.amount - coalesce(product_sums.revenue, 0) as revenue
    from refunds
    left join product_sums using (order_id, ordered_at, refund_basis)
),

lines as (
    select * from products
    union all by name
    select * from remainders
    where revenue <> 0
)

select
    order_id,
    lines.line_id,
    ordered_at,
    refunds.customer_id,
    lines.product_id,
    lines.product_name,
    lines.quantity::decimal(18, 4) as quantity,
    lines.revenue::decimal(18, 4) as revenue,
    refunds.currency,
    refunds._source
from lines
inner join refunds using (order_id, ordered_at, refund_basis)
