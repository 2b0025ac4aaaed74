{{ config(schema='internal', tags=['footfall_insights']) }}

with sales as not materialized (
    select * from {{ ref('stg_order_items') }}
    where revenue > 0
)

select
    order_id,
    bool_and(status_class is not null) as is_refunded_whole,
    list(distinct product_id order by product_id) filter (status_class = 'refunded') as refunded_product_ids
from sales
where
    order_id in (
        select refunded.order_id from sales as refunded
        where refunded.status_class = 'refunded'
    )
group by order_id
