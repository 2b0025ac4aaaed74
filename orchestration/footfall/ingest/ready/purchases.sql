-- Makes orders of `purchases`. An update may leave out what an order must have, so that comes from its earlier
-- versions, in this batch or in the collection. A tracker's reports stay as they were sent, and the merge settles them.
create table known_lines as
select *, starts_with(line_id, 'refund-') as is_refund from known_order_items semi join purchases using (order_id);

create table dated_purchases as
with stamped as (
    select * replace (
        -- A page that is opened again often finds the cart empty. Such a report gives way to any other.
        if(
            kind = 'sale' and updated_at is not null and coalesce(len(items), 0) = 0 and amount(coalesce(price, '0')) = 0,
            '1970-01-01 00:00:00+00', updated_at
        ) as updated_at
    )
    from purchases
),

latest as (
    select order_id, arg_max(ordered_at, (coalesce(updated_at, '-infinity'), _row_id)) as known_at
    from known_orders
    semi join purchases using (order_id)
    group by order_id
)

select
    stamped.* replace (
        coalesce(
            ordered_at,
            case when kind <> 'sale' then coalesce(
                updated_at,
                last_value(ordered_at ignore nulls) over (partition by order_id order by _row_id),
                min(ordered_at) over (partition by order_id),
                known_at::varchar
            ) end
        ) as ordered_at
    ),
    (coalesce(instant(updated_at), '-infinity'), _row_id) as recency
from stamped
left join latest using (order_id);

-- A tracker's later report must not wipe out the buyer, or a refund.
create view mapped.orders as
select
    _row_id, if(kind = 'sale' and updated_at is null, '*', '') as _keys,
    order_id, ordered_at, updated_at, customer_id, email, identifiers, status, currency, price, channel, point_of_sale
from dated_purchases
where kind in ('sale', 'update');
