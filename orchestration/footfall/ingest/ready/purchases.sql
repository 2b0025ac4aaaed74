-- Makes orders and lines of `purchases`. An update may leave out what an order or line must have, so that comes
-- from its earlier versions, in this batch or in the collection.
create table dated_purchases as
select
    purchases.* replace (
        coalesce(
            purchases.ordered_at,
            case when kind <> 'sale' then coalesce(
                last_value(purchases.ordered_at ignore nulls) over (partition by order_id order by purchases._row_id),
                min(purchases.ordered_at) over (partition by order_id),
                known_orders.ordered_at::varchar,
                purchases.updated_at
            ) end
        ) as ordered_at
    ),
    (coalesce(instant(purchases.updated_at), '-infinity'), purchases._row_id) as recency
from purchases
left join known_orders using (order_id);

create view mapped.orders as
select
    _row_id, if(kind = 'sale', '*', '') as _keys,
    order_id, ordered_at, updated_at, customer_id, email, identifiers, status, currency, price, channel, point_of_sale
from dated_purchases
where kind in ('sale', 'update');

create table sent_lines as
with items as (
    select * exclude (items), unnest(items) as item, generate_subscripts(items, 1) as _position from dated_purchases
),

-- Discounts on the whole order, and whatever else its items do not explain.
rests as (
    select
        * exclude (items),
        line_amounts(items) as amounts,
        -- Refunds are sent with either sign.
        if(
            kind = 'refund',
            coalesce(list_sum([abs(one) for one in amounts]), 0) - abs(amount(total)),
            amount(total) - coalesce(list_sum(amounts), 0)
        )::decimal(18, 4) as rest
    from dated_purchases
    where coalesce(list_count(amounts) = len(amounts), true)
),

lines as (
    select * exclude (item), item.* rename (status as line_status, currency as line_currency, ordered_at as line_at)
    from items
    union all by name
    select
        * exclude (amounts, rest), 1000000 as _position, true as is_rest, 'rest' as line_id, '(rest of order)' as product_name,
        if(len(amounts) > 0, '0', '1') as quantity, rest::varchar as revenue
    from rests
    where rest <> 0 or (rest = 0 and coalesce(len(amounts), 0) = 0)
),

named as (
    select *, coalesce(line_id, product_id, product_name, 'line') as line_name from lines
)

select
    _row_id, _position, kind, recency, order_id, updated_at, customer_id, email, identifiers, product_id, product_name,
    concat(
        if(kind = 'refund', 'refund-' || epoch_us(instant(updated_at)) || '-', ''),
        line_name,
        '#' || nullif(row_number() over (partition by _row_id, line_name order by _position), 1)
    ) as line_id,
    if(kind = 'refund', updated_at, coalesce(line_at, ordered_at)) as ordered_at,
    if(kind = 'refund', signed(-1, coalesce(quantity, '1')), quantity) as quantity,
    if(kind = 'refund' and is_rest is null, signed(-1, revenue), revenue) as revenue,
    if(kind = 'refund', signed(1, unit_price), unit_price) as unit_price,
    coalesce(line_currency, currency) as currency,
    -- A line that only repeats its order's status must follow when that changes.
    nullif(line_status, status) as status,
    case
        when kind = 'sale' then '*'
        when coalesce(line_status, revenue, unit_price) is not null then chr(31) || 'status' || chr(31)
        else ''
    end as _keys
from named;

create view line_versions as
select
    * exclude (unit_price, revenue),
    unnest(last_value(
        if(coalesce(unit_price, revenue) is null, null, struct_pack(unit_price, revenue)) ignore nulls
    ) over (partition by order_id, line_id order by recency))
from (
    from sent_lines
    union all by name
    select
        order_id, line_id, ordered_at::varchar as ordered_at, unit_price::varchar as unit_price,
        revenue::varchar as revenue, status, is_from_this_source, (coalesce(updated_at, '-infinity'), 0) as recency
    from known_order_items
    where order_id in (select order_id from purchases)
);

create view mapped.order_items as
with restated as (
    select order_id, max(recency) as recency, arg_max_null(updated_at, dated_purchases.recency) as updated_at
    from dated_purchases
    where kind = 'sale' and _row_id in (select _row_id from sent_lines)
    group by order_id
),

latest as (from line_versions qualify recency = max(recency) over (partition by order_id, line_id))

select * exclude (kind, recency, is_from_this_source) from line_versions where _row_id is not null
union all by name
-- A line that its order no longer has.
select
    restated.recency[2] as _row_id, 2000000 as _position, '' as _keys, order_id, line_id, ordered_at, unit_price, revenue,
    restated.updated_at, 'cancelled' as status
from latest
inner join restated using (order_id)
where
    latest.recency < restated.recency and is_from_this_source is not false
    and not starts_with(line_id, 'refund-') and status is distinct from 'cancelled';
