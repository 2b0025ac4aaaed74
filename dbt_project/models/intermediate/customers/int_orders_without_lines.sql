{{ config(schema='internal') }}

select orders.order_id
from {{ source('collection', 'orders') }} as orders
anti join {{ source('collection', 'order_items') }} as lines
    on
        orders.order_id = lines.order_id  -- noqa: LT02
        {%- if has_tracker_sales() %}
            -- A shop's order with a price of its own is not made of a tracker's lines.
            and {{ is_tracker('lines._source') }} <= ({{ is_tracker('orders._source') }} or orders.price is null)
        {%- endif %}
