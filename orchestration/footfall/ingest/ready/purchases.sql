-- Makes orders of `purchases`. An update may leave out what an order must have, so that comes from its earlier
-- versions, in this batch or in the collection.
create table known_lines as
select *, starts_with(line_id, 'refund-') as is_refund from known_order_items semi join purchases using (order_id);

create table earlier_orders as
select *, (coalesce(updated_at, '-infinity'), _row_id) as recency from known_orders semi join purchases using (order_id);

-- A confirmation page that is opened again reports its order again. The order keeps the time of the first report.
create table first_reports as
select order_id, min(ordered_at) as first_at
from (
    select order_id, instant(ordered_at) as ordered_at from purchases where kind in ('sale', 'items')
    union all
    select order_id, ordered_at from known_lines where is_from_this_source and not is_refund
    union all
    -- A bare status is dated by its own time, for want of a sale.
    select order_id, ordered_at from earlier_orders where is_from_this_source and (price is not null or status is null)
)
where order_id in (select order_id from purchases where updated_at is not null)
group by order_id;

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

latest as (select order_id, arg_max(ordered_at, recency) as known_at from earlier_orders group by order_id)

select
    stamped.* replace (
        coalesce(
            -- A time that cannot be read stays, and is rejected.
            case when ordered_at is null or instant(ordered_at) is not null then first_at::varchar end,
            ordered_at,
            case when kind <> 'sale' then coalesce(
                last_value(ordered_at ignore nulls) over (partition by order_id order by _row_id),
                min(ordered_at) over (partition by order_id),
                known_at::varchar,
                updated_at
            ) end
        ) as ordered_at
    ),
    (coalesce(instant(updated_at), '-infinity'), _row_id) as recency
from stamped
left join first_reports using (order_id)
left join latest using (order_id);

create view mapped.orders as
with sent as (from dated_purchases where kind in ('sale', 'update')),

newest_sent as (select order_id, max(recency) as recency from dated_purchases where kind <> 'refund' group by order_id),

newest_known as (
    from earlier_orders where is_from_this_source qualify row_number() over (partition by order_id order by recency desc) = 1
)

-- A tracker's later report must not wipe out the buyer, or a refund.
select
    _row_id, 1 as _position, if(kind = 'sale' and updated_at is null, '*', '') as _keys,
    order_id, ordered_at, updated_at, customer_id, email, identifiers, status, currency, price, channel, point_of_sale
from sent
union all by name
-- The first report has arrived after a later one, which stands but for its time.
select
    newest_sent.recency[2] as _row_id, 2 as _position, '' as _keys, order_id, first_at::varchar as ordered_at,
    updated_at::varchar as updated_at
from newest_known
inner join newest_sent using (order_id)
inner join first_reports using (order_id)
where ordered_at > first_at and updated_at > newest_sent.recency[1];
