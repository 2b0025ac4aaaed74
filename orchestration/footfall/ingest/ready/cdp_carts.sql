-- The Stream API's records, and for each checkout what its browser did before: in this batch, or in earlier ones.
create table mapped.records as
select
    records.* replace (lower(browser_id) as browser_id, identifiers_of(identifiers) as identifiers),
    upper(type) as _event,
    coalesce(timestamp, created_at, requested_at) as stated_at,
    coalesce(stated_at, files.received_at::varchar) as occurred_at,
    case when stated_at is null then _row_id & 4294967295 end as sequence,
    case _event
        when 'CHECKOUT' then coalesce(reference_id, made_up_order_id(browser_id, concat(occurred_at, sequence)))
        when 'ORDER_CHECKOUT'
            then coalesce(given("order".referenceId), made_up_order_id(browser_id, concat(occurred_at, sequence)))
    end as order_id
from records
inner join files on _row_id >> 32 = files.delivery;

create table journeys as
with steps as (
    select
        _row_id, browser_id as visitor_id, instant(occurred_at) as happened_at, _event as step, product, email,
        identifiers, order_id
    from mapped.records
    where _fault is null
    union all by name
    select
        _row_id, visitor_id, occurred_at as happened_at, if(type = 'identify', 'IDENTITY', upper(name)) as step,
        try(product::json) as product, email, identifiers
    from known_events
    where type <> 'search'
)

select
    *,
    (happened_at, _row_id) as moment,
    count(*) filter (step in ('CHECKOUT', 'ORDER_CHECKOUT', 'CLEAR_CART')) over earlier as cart,
    last_value(if(step = 'IDENTITY', struct_pack(email, identifiers), null) ignore nulls) over earlier as buyer
from steps
where
    step in ('IDENTITY', 'ADD', 'CONFIRM', 'CLEAR_CART', 'CHECKOUT', 'ORDER_CHECKOUT')
    and visitor_id in (select browser_id from mapped.records where order_id is not null)
window earlier as (partition by visitor_id order by happened_at, _row_id rows between unbounded preceding and 1 preceding);

-- Adding an item again restates it. A CONFIRM lists the items that are bought.
create table carts as
with added as (
    select
        visitor_id, cart, coalesce(product ->> 'item_id', product ->> 'productId', _row_id::varchar) as item_id,
        arg_max(product, moment) as product
    from journeys
    where step = 'ADD' and product is not null
    group by 1, 2, 3
),

confirmed as (
    select visitor_id, cart, arg_max(product ->> '$[*].item_id', moment) as item_ids
    from journeys
    where step = 'CONFIRM'
    group by visitor_id, cart
),

bought as (
    select
        journeys._row_id,
        struct_pack(
            line_id := coalesce(added.product ->> 'referenceId', item_id),
            product_id := added.product ->> 'productId',
            product_name := added.product ->> 'name',
            quantity := added.product ->> 'quantity',
            currency := added.product ->> 'currency',
            unit_price := if(item_price() = 'line', null, added.product ->> 'price'),
            revenue := if(item_price() = 'line', added.product ->> 'price', null)
        ) as item
    from journeys
    inner join added using (visitor_id, cart)
    left join confirmed using (visitor_id, cart)
    where step = 'CHECKOUT' and order_id is not null and (coalesce(len(item_ids), 0) = 0 or item_id in item_ids)
)

select
    _row_id,
    list(item order by item) as items,
    -- Amounts in different currencies are never added.
    case when count(distinct item.currency) <= 1 then
        sum(coalesce(amount(item.revenue), amount(item.unit_price) * amount(coalesce(item.quantity, '1'))))::decimal(18, 4)
    end::varchar as price,
    min(item.currency) as currency
from bought
group by _row_id;
