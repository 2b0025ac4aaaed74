create table bases as
select delivery, price_basis(evidence) as basis
from (select _row_id >> 32 as delivery, price_evidence("order".price, "order".orderItems) as evidence from mapped.records)
group by delivery;

create view mapped.refusals as
select delivery, no_price_basis() as reason from bases where basis is null;

insert into purchases by name
select
    sent._row_id,
    -- A checkout with an empty cart, such as one sent twice, must not wipe out its order.
    if(_event = 'CHECKOUT' and carts.items is null, 'update', 'sale') as kind,
    sent.order_id,
    coalesce("order".orderedAt, occurred_at) as ordered_at,
    occurred_at as updated_at,
    coalesce(given("order".contact.email), buyer.email) as email,
    coalesce(identifiers_of("order".contact.identifiers), if(given("order".contact.email) is null, buyer.identifiers, null))
        as identifiers,
    coalesce("order".status, sent.status) as status,
    coalesce("order".currencyCode, carts.currency, sent.currency) as currency,
    coalesce("order".price, carts.price) as price,
    coalesce("order".channel, sent.channel) as channel,
    coalesce("order".pointOfSale, pos) as point_of_sale,
    coalesce(cdp_items("order".orderItems, basis), carts.items) as items
from mapped.records as sent
inner join bases on sent._row_id >> 32 = bases.delivery
left join carts on sent._row_id = carts._row_id
left join journeys on sent._row_id = journeys._row_id
where sent.order_id is not null;

create view mapped.events as
select
    sent._row_id,
    _event,
    'purchase-' || sent.order_id as event_id,
    cdp_type(sent.type) as type,
    case when _event = 'SEARCH' then product_name when _event not in ('VIEW', 'IDENTITY') then sent.type end as name,
    sent.order_id,
    arbitraryData.flowExecution.flowRef as experience_id,
    arbitraryData.flowExecution.flowVariantRef as variant,
    occurred_at, sequence, page, referrer, language, utm_source, utm_medium, utm_campaign,
    browser_id as visitor_id,
    pos as site,
    cdp_device(sent.channel) as device,
    if(_event = 'IDENTITY', sent.email, purchases.email) as email,
    if(_event = 'IDENTITY', sent.identifiers, purchases.identifiers) as identifiers,
    purchases.price as monetary_value,
    purchases.currency,
    -- Kept for the checkout, which may come in a later batch.
    if(_event in ('ADD', 'CONFIRM'), product::varchar, null) as product,
    ext as _extra
from mapped.records as sent
left join purchases using (_row_id);

create view mapped.contacts as
select _row_id, email, identifiers, full_name(firstname, lastname) as name
from mapped.records
where _event = 'IDENTITY' and coalesce(email, identifiers) is not null;
