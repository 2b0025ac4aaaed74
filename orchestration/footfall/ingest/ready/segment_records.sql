-- Segment's calls, with their times and amounts worked out.

-- Segment's own formula takes the error of the client's clock out. Nothing happens after it is received.
create macro by_server_clock(client_at, sent_at, received_at) as least(
    try_cast(received_at as timestamptz),
    coalesce(
        make_timestamptz(
            epoch_us(try_cast(client_at as timestamptz)) + epoch_us(try_cast(received_at as timestamptz))
            - epoch_us(try_cast(sent_at as timestamptz))
        ),
        try_cast(client_at as timestamptz)
    )
);

create table mapped.records as
with calls as (
    select
        *,
        lower(type) as call,
        case when call = 'track' then regexp_replace(lower(event), '[^a-z]', '', 'g') end as event_key,
        event_key in ('ordercompleted', 'completedorder') as is_purchase,
        event_key in ('orderrefunded', 'refundedorder') as is_refund,
        known_person(userId) as user_id,
        coalesce(timestamp, originalTimestamp, receivedAt, sentAt) as stated_at,
        case when is_purchase or is_refund then [
            struct_pack(
                product_id := coalesce(one.product_id, one.productId, one.id, one.sku), product_name := one.name,
                quantity := one.quantity, unit_price := coalesce(one.price, if(is_refund, '0', null)), revenue := null::varchar,
                categories := [given(one.category)]
            )
            for one in properties.products
        ] end as products,
        nullif(goods_worth(products), 0) as goods,
        coalesce(abs(amount(properties.discount)), 0) as discount,
        tax_and_shipping(properties.tax, properties.shipping) as extras,
        coalesce(properties.total, properties.value) as gross
    from records
)

select
    _row_id,
    coalesce(_fault, case
        when coalesce(call, '') not in ('page', 'screen', 'track', 'identify', 'alias', 'group', 'delete')
            then 'type is not page, screen, track, identify, alias, group or delete'
        when call = 'delete' and coalesce(user_id, known_id(anonymousId)) is null and not coalesce(contains(email, '@'), false)
            then 'deletes a user, but gives no userId'
    end) as _fault,
    if(call = 'track', coalesce(event, 'track'), call) as _event,
    case
        -- `timestamp` is corrected already, or is that of imported history, unless it lies in the future.
        when timestamp is not null and not coalesce(
            epoch(try_cast(timestamp as timestamptz)) - epoch(try_cast(receivedAt as timestamptz)) > 60, false
        ) then timestamp
        when try_cast(receivedAt as timestamptz) is null then stated_at
        else by_server_clock(coalesce(originalTimestamp, timestamp), sentAt, receivedAt)::varchar
    end as occurred_at,
    coalesce(
        known_id(anonymousId), known_id(previousId), user_id, anonymousId,
        if(coalesce(previousId, userId) is null, null, 'anonymous')
    ) as visitor_id,
    coalesce(
        if(call = 'screen', name, null),
        -- A track call's own properties may hold any other URL.
        if(call = 'page', given(properties.url), null), given(context.page.url),
        if(call = 'page', given(properties.path), null), given(context.page.path),
        if(call = 'page', name, null)
    ) as page,
    coalesce(host(page), context.app.name) as site,
    case when call = 'identify' then coalesce(calls.traits, context.traits) end as person,
    coalesce(
        known_id(properties.order_id), known_id(properties.orderId),
        if(is_purchase, made_up_order_id(coalesce(anonymousId, previousId, userId), stated_at), null)
    ) as order_id,
    coalesce(properties.revenue, properties.subtotal, gross) as stated,
    coalesce(properties.revenue, properties.subtotal) is null and extras = 0 as is_gross,
    case when is_purchase or is_refund then amount_text(case
        -- Older versions of the specification had `revenue` before discounts.
        when discount > 0 and amount(stated) - discount in (amount(properties.subtotal), amount(gross) - extras)
            then amount(stated) - discount
        when coalesce(properties.revenue, properties.subtotal) is not null
            then if(holds_extras(stated, goods - discount, properties.tax, properties.shipping), goods - discount, amount(stated))
        when extras > 0 and gross is not null
            then least(less_extras(gross, goods - discount, extras), if(is_purchase, goods, null))
        when is_refund or amount(gross) = goods then amount(gross)
        -- What the products do not explain of a total is tax or shipping.
        else least(amount(gross), goods - discount)
    end, stated) end as net,
    [one for one in products if one.unit_price is not null] as items,
    call, event_key, is_purchase, is_refund, gross, extras, user_id,
    messageId, anonymousId, userId, previousId, email, context, properties, properties_ as all_properties
from calls;
