-- Makes lines of `dated_purchases`. A refund's are stored as they were sent, and priced by the dbt models.
create table sent_lines as
with identified as (
    select
        * replace (if(kind = 'refund' and len(items) > 0 and amount(total) = 0, null, total) as total),
        'refund-' || epoch_us(instant(updated_at)) || '-' as timed_prefix
    from dated_purchases
),

items as (select * exclude (items), unnest(items) as item, generate_subscripts(items, 1) as _position from identified),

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
    from identified
    where coalesce(list_count(amounts) = len(amounts), true)
),

lines as (
    select * exclude (item), item.* rename (status as line_status, currency as line_currency, ordered_at as line_at)
    from items
    union all by name
    select
        * exclude (amounts, rest), 1000000 as _position, true as is_rest, '(rest of order)' as product_name,
        -- A negative line with the id of a positive one would pass for its return.
        if(kind = 'sale' and rest < 0, 'discount', 'rest') as line_id,
        if(len(amounts) > 0, '0', '1') as quantity, coalesce(rest::varchar, total) as revenue
    from rests
    where rest <> 0 or (rest = 0 and coalesce(len(amounts), 0) = 0) or (kind = 'refund' and rest is null and total is not null)
),

named as (
    select
        *,
        coalesce(line_id, product_id, product_name, 'line') as line_name,
        -- A refund that is stored under its time keeps that name.
        (order_id, timed_prefix) in (select order_id, regexp_extract(line_id, '^refund-\d+-') from known_lines where is_refund)
            as is_known_by_time
    from lines
)

select
    _row_id, _position, kind, recency, order_id, updated_at, customer_id, email, identifiers, product_id, product_name,
    concat(
        case when kind = 'refund' then coalesce(if(is_known_by_time, null, 'refund-' || refund_id || '-'), timed_prefix) end,
        line_name,
        '#' || nullif(row_number() over (partition by _row_id, line_name order by _position), 1)
    ) as line_id,
    case when kind = 'refund' then updated_at when updated_at is null then coalesce(line_at, ordered_at) else ordered_at end
        as ordered_at,
    if(kind = 'refund', signed(-1, coalesce(quantity, '1')), quantity) as quantity,
    if(kind = 'refund' and is_rest is null, signed(-1, revenue), revenue) as revenue,
    if(kind = 'refund', signed(1, unit_price), unit_price) as unit_price,
    case when kind <> 'refund' then null when total is null then 'items' when is_gross then 'gross' else 'net' end
        as refund_basis,
    coalesce(line_currency, currency) as currency,
    -- A line that only repeats its order's status must follow when that changes.
    nullif(line_status, status) as status,
    case
        when kind = 'sale' then '*'
        when coalesce(line_status, revenue, unit_price) is not null then chr(31) || 'status' || chr(31)
        else ''
    end as _keys
from named;

create table line_versions as
select
    * exclude (unit_price, revenue),
    unnest(last_value(
        if(coalesce(unit_price, revenue) is null, null, struct_pack(unit_price, revenue)) ignore nulls
    ) over (partition by order_id, line_id order by recency))
from (
    from sent_lines
    union all by name
    select
        order_id, line_id, ordered_at::varchar as ordered_at, updated_at::varchar as updated_at, quantity::varchar as quantity,
        unit_price::varchar as unit_price, revenue::varchar as revenue, status, is_from_this_source,
        -- Negative, so that at the same time a stored row comes before any of this batch.
        (coalesce(updated_at, '-infinity'), _row_id - (1::bigint << 62)) as recency
    from known_lines
);

-- Of a file's reports of an order at one time, only the last can count.
delete from line_versions
where kind = 'sale' and updated_at is not null and _row_id not in (
    select max(_row_id) from sent_lines where kind = 'sale' group by _row_id >> 32, order_id, recency[1]
);

create view mapped.order_items as
with own_lines as (from line_versions where is_from_this_source is not false and updated_at is null),

statements as (select order_id, max(recency) as stated from own_lines where kind = 'sale' group by order_id),

-- The collection keeps a return apart from a sale with the same id.
latest as (
    from own_lines
    qualify row_number() over (
        partition by order_id, line_id, least(amount(revenue), amount(unit_price), amount(quantity), 0) < 0
        order by recency desc, status nulls last
    ) = 1
)

select * exclude (kind, recency, is_from_this_source) from line_versions where _row_id is not null
union all by name
-- A line that a shop's order no longer has.
select
    stated[2] as _row_id, 2000000 as _position, '' as _keys, order_id, line_id, ordered_at, quantity, unit_price, revenue,
    'cancelled' as status
from latest
inner join statements using (order_id)
where recency < stated and latest.status is distinct from 'cancelled';
