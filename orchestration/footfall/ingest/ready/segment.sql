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
    if(is_purchase, order_id, null) as order_id,
    if(is_purchase, coalesce(net, worth_of(items)), null) as monetary_value,
    if(is_purchase, properties.currency, null) as currency,
    occurred_at, visitor_id, site, page,
    userId as contact_id,
    if(user_id is null, person ->> 'email', null) as email,
    context.sessionId as session_id,
    -- RudderStack's word for no referrer.
    nullif(coalesce(if(call = 'page', given(properties.referrer), null), context.page.referrer), '$direct') as referrer,
    context.campaign.source as utm_source,
    context.campaign.medium as utm_medium,
    context.campaign.name as utm_campaign,
    context.location.country, context.location.region, context.location.city,
    context.os.name as os,
    context.locale as language,
    context.userAgent as user_agent,
    -- Without those that have a column of Footfall's. A page's raw query string may hold anything.
    json_merge_patch(all_properties, case
        when call = 'page' then '{{"url": null, "path": null, "referrer": null, "search": null, "hash": null, "tab_url": null,
            "initial_referrer": null, "initial_referring_domain": null, "referring_domain": null}}'
        when is_purchase then '{{"order_id": null, "orderId": null, "products": null, "currency": null}}'
        when event_key = 'productssearched' then '{{"query": null}}'
        else '{{}}'
    end) as _extra
from mapped.records
where call is distinct from 'delete';

create view mapped.contacts as
select
    _row_id,
    user_id as contact_id,
    given(person ->> 'email') as email,
    coalesce(
        given(person ->> 'name'),
        full_name(person ->> 'firstName', person ->> 'lastName'),
        full_name(person ->> 'first_name', person ->> 'last_name')
    ) as name,
    occurred_at as updated_at,
    person as _extra
from mapped.records
where call = 'identify' and coalesce(user_id, given(person ->> 'email')) is not null
union all by name
select _row_id, previousId as contact_id, user_id as merged_into, occurred_at as updated_at
from mapped.records
where call = 'alias' and known_person(previousId) <> user_id and previousId is distinct from anonymousId;

create view mapped.erasures as
select
    _row_id, id_prefix() || user_id as contact_id, id_prefix() || known_id(anonymousId) as visitor_id, email,
    false as with_orders
from mapped.records
where call = 'delete';

insert into purchases by name
select
    _row_id,
    case when is_purchase then 'sale' when is_refund and (net is not null or len(items) > 0) then 'refund' else 'update' end
        as kind,
    order_id,
    if(is_purchase, occurred_at, null) as ordered_at,
    occurred_at as updated_at,
    user_id as customer_id,
    case when kind = 'update' then if(is_refund, 'refunded', 'cancelled') end as status,
    properties.currency,
    -- What the buyer paid, against which a refund's total is measured.
    if(is_purchase, coalesce(properties.total, amount_text(amount(net) + extras, net)), null) as price,
    net as total,
    is_gross,
    messageId as refund_id,
    _event as event_name,
    if(is_purchase, site, null) as point_of_sale,
    items
from mapped.records
where order_id is not null and (is_purchase or is_refund or event_key in ('ordercancelled', 'ordercanceled', 'cancelledorder'));
