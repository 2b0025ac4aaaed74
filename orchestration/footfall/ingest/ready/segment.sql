create table mapped.records as
select
    _row_id,
    coalesce(
        _fault,
        case when coalesce(lower(type), '') not in ('page', 'screen', 'track', 'identify', 'alias', 'group')
            then 'type is not page, screen, track, identify, alias or group'
        end
    ) as _fault,
    lower(type) as call,
    if(call = 'track', coalesce(event, 'track'), call) as _event,
    case when call = 'track' then regexp_replace(lower(event), '[^a-z]', '', 'g') end as event_key,
    coalesce(timestamp, originalTimestamp, receivedAt, sentAt) as occurred_at,
    coalesce(anonymousId, previousId, userId) as visitor_id,
    coalesce(
        if(call = 'screen', name, null),
        -- A track call's own properties may hold any other URL.
        if(call = 'page', given(properties.url), null), given(context.page.url),
        if(call = 'page', given(properties.path), null), given(context.page.path),
        if(call = 'page', name, null)
    ) as page,
    coalesce(host(page), context.app.name) as site,
    case when call = 'identify' then coalesce(records.traits, context.traits) end as person,
    event_key in ('ordercompleted', 'completedorder') as is_purchase,
    coalesce(
        given(properties.order_id), given(properties.orderId), if(is_purchase, made_up_order_id(visitor_id, occurred_at), null)
    ) as order_id,
    coalesce(properties.revenue, properties.total, properties.value) as worth,
    [
        struct_pack(
            product_id := coalesce(one.product_id, one.productId, one.id, one.sku), product_name := one.name,
            quantity := one.quantity, unit_price := one.price, revenue := null::varchar
        )
        for one in properties.products if one.price is not null
    ] as priced,
    messageId, anonymousId, userId, previousId, context, properties
from records;

create view mapped.events as
select
    _row_id,
    _event,
    -- A confirmation page that is loaded again sends its order again, under a new message id.
    if(is_purchase, 'purchase-' || order_id, messageId) as event_id,
    case
        when call in ('page', 'screen') then 'page_view'
        when call in ('identify', 'alias') then 'identify'
        when is_purchase then 'outcome'
        when event_key = 'productssearched' then 'search'
        else _event
    end as type,
    case when type = 'search' then properties.query when call = 'track' then _event end as name,
    if(is_purchase, coalesce(worth, worth_of(priced)), null) as monetary_value,
    if(is_purchase, properties.currency, null) as currency,
    occurred_at, visitor_id, site, page,
    userId as contact_id,
    if(userId is null, person ->> 'email', null) as email,
    context.sessionId as session_id,
    coalesce(if(call = 'page', given(properties.referrer), null), nullif(context.page.referrer, '$direct')) as referrer,
    context.campaign.source as utm_source,
    context.campaign.medium as utm_medium,
    context.campaign.name as utm_campaign,
    context.location.country, context.location.region, context.location.city,
    context.os.name as os,
    context.locale as language,
    context.userAgent as user_agent
from mapped.records;

create view mapped.contacts as
select
    _row_id,
    userId as contact_id,
    given(person ->> 'email') as email,
    coalesce(
        given(person ->> 'name'),
        full_name(person ->> 'firstName', person ->> 'lastName'),
        full_name(person ->> 'first_name', person ->> 'last_name')
    ) as name,
    occurred_at as updated_at,
    person as _extra
from mapped.records
where call = 'identify' and coalesce(userId, email) is not null
union all by name
select _row_id, previousId as contact_id, userId as merged_into, occurred_at as updated_at
from mapped.records
where call = 'alias' and previousId <> userId and previousId is distinct from anonymousId;

insert into purchases by name
select
    _row_id,
    case
        when is_purchase then 'sale'
        when event_key = 'orderrefunded' and (worth is not null or len(properties.products) > 0) then 'refund'
        else 'update'
    end as kind,
    order_id,
    if(is_purchase, occurred_at, null) as ordered_at,
    occurred_at as updated_at,
    userId as customer_id,
    case when kind = 'update' then if(event_key = 'orderrefunded', 'refunded', 'cancelled') end as status,
    properties.currency,
    if(is_purchase, coalesce(properties.total, worth), null) as price,
    -- Unlike `revenue`, `total` holds tax and shipping.
    case when kind <> 'update' then
        if(len(priced) > 0 and len(priced) = len(properties.products), properties.revenue, worth)
    end as total,
    if(is_purchase, site, null) as point_of_sale,
    if(kind = 'update', null, priced) as items
from mapped.records
where order_id is not null and (is_purchase or event_key in ('orderrefunded', 'ordercancelled', 'ordercanceled'));

update mapped.records set _fault = 'refunds some products, but gives neither their prices nor a total'
where _row_id in (select _row_id from purchases where kind = 'refund' and total is null and len(items) = 0);
