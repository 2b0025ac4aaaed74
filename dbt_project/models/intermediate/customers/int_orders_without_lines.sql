{{ config(schema='internal', tags=['footfall_insights']) }}

select orders.order_id
from {{ source('collection', 'orders') }} as orders
anti join {{ source('collection', 'order_items') }} as lines on orders.order_id = lines.order_id
