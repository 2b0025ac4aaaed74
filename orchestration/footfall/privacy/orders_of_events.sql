-- An order that names nobody is theirs if one of their events placed it, or if it is a tracker's copy of one of theirs.
insert into subjects
with placed as (
    select {order_key} as order_key, with_orders
    from (
        select *, {is_named} as is_named, {is_anonymous} as is_anonymous from ({events}) where {order_key} is not null
    ) as events
    inner join subjects as devices on devices.kind in ('visitor', 'used') and devices.value = events.visitor_id
    where
        is_named or devices.kind = 'visitor'
        or (is_anonymous and visitor_id || ' ' || epoch_us(occurred_at) in (select value from subjects where kind = 'moment'))
),

found as (
    select order_id, order_key, with_orders from sold inner join placed using (order_key) anti join orders_of_others using (order_key)
    where is_anonymous
    union
    select order_id, order_key, with_orders
    from sold
    inner join subjects on kind = 'order key' and value = order_key
    where is_anonymous and is_tracked
)

select 'order', order_id, with_orders from found
union
select 'order key', order_key, with_orders from found
