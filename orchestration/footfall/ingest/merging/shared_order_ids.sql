-- For each file, the first order to which its source has given both a positive and a negative price.
-- Where the sale and the return arrive together, the file with the return is named.
with prices as (
    select _row_id, _source, order_id, price, true as has_arrived from ({arrived})
    union all
    select _row_id, _source, order_id, price, false from ({earlier})
),

clashes as (
    select order_id, arg_min(_row_id, (price, _row_id)) filter (has_arrived and price <> 0) as _row_id
    from prices
    group by _source, order_id
    having min(price) < 0 and max(price) > 0
)

select _row_id >> 32, min(_row_id & 4294967295), arg_min(order_id, _row_id)
from clashes
where _row_id is not null
group by 1
