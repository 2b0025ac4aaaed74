{{ config(materialized='working_table') }}

with lines as (
    select
        order_id,
        line_id,
        ordered_at,
        refund_basis,
        customer_id,
        product_id,
        product_name,
        quantity,
        currency,
        _source,
        {{ is_rest_of_order() }} as is_rest,
        -coalesce(revenue, {{ times('unit_price', 'quantity') }}) as stated
    from {{ source('collection', 'order_items') }}
    where {{ is_in_use('order_items.refund_basis') }} and refund_basis is not null
)

select
    lines.* exclude (product_id, product_name),
    coalesce(lines.product_id, min(sales.product_id)) as product_id,
    coalesce(lines.product_name, min(sales.product_name)) as product_name,
    -lines.quantity * sum(sales.revenue) / nullif(sum(sales.quantity), 0) as sold_for,
    -lines.quantity * sum(sales.revenue * sales.share_paid) / nullif(sum(sales.quantity), 0) as paid_for
from lines
left join {{ ref('int_refunded_sales') }} as sales
    on
        lines.order_id = sales.order_id
        and not lines.is_rest
        and coalesce(lines.product_id = sales.product_id, lines.product_name = sales.product_name)
        and coalesce(lines.currency = sales.currency, true)
group by
    lines.order_id, lines.line_id, lines.ordered_at, lines.refund_basis, lines.customer_id, lines.product_id,
    lines.product_name, lines.quantity, lines.currency, lines._source, lines.is_rest, lines.stated
