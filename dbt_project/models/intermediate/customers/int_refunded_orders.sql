{{ config(schema='internal') }}

with sales as not materialized (
    select * from {{ ref('stg_order_items') }}
    where {{ has_statuses() }} and revenue > 0 and _tracker_reason is distinct from 'replaced_by_shop'
),

refunded as materialized (
    select distinct order_id from sales
    where status_class = 'refunded'
)

select
    order_id,
    bool_and(status_class is not null) as is_refunded_whole,
    list(distinct product_id order by product_id) filter (status_class = 'refunded') as refunded_product_ids
from sales
semi join refunded using (order_id)
group by order_id
