with sales as (
    select customer_id, product_id, revenue, quantity, true as is_now from ({now})
    union all
    select customer_id, product_id, revenue, quantity, false as is_now from ({earlier})
)

from ({rule})
