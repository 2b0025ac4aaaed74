create view mapped.events as
with events as (
    select
        *,
        visitor_id is not null as is_ours,
        case when has_event_id::varchar = 'false'
            then md5(concat_ws(' ', visitor_id, epoch_us(instant(meta_created_at)), type, core_page, name))[:24]
        end as likeness
    from exported
    where folder = 'events'
)

select
    _row_id,
    type as _event,
    -- The `meta_ref` of an event that had no id can change between exports. Views go first among equal times.
    coalesce(
        if(type = 'VIEW', 'a', 'b') || likeness || '-' || row_number() over (partition by likeness order by _row_id),
        meta_ref
    ) as event_id,
    if(is_ours and type like '%CHECKOUT', lower(type), cdp_type(type)) as type,
    if(is_ours, name, coalesce(bxt.name, if(upper(type) in ('VIEW', 'IDENTITY', 'SEARCH'), null, type))) as name,
    meta_created_at as occurred_at,
    coalesce(visitor_id, events.meta_guest_ref, visit.meta_guest_ref) as visitor_id,
    case
        when is_ours then coalesce(contact_id, if(type = 'IDENTITY', person_id, null))
        when is_customer then people.meta_guest_ref
    end as contact_id,
    if(is_ours, source_session_id, meta_session_ref) as session_id,
    core_point_of_sale as site,
    core_page as page,
    core_language as language,
    if(is_ours, device, cdp_device(core_channel)) as device,
    if(monetary_value is null, null, core_currency_code) as currency,
    -- Pages have lost their tags on the way out, so where a visit came from is taken from its session.
    visit.session_number, visit.channel, visit.campaign, visit.referring_site,
    if(visit.referring_site is null, null, referrer) as referrer,
    visit.traffic_source as utm_source,
    visit.traffic_medium as utm_medium,
    sequence, engagement_value, monetary_value, duration_seconds, country, region, city, browser, os, user_agent,
    case
        when is_ours then ext ->> 'order_id'
        when upper(type) like '%CHECKOUT' then coalesce(core_reference_id, bxt.referenceId, bxt.reference_id)
    end as order_id,
    flow_execution_flow_ref as experience_id,
    flow_execution_flow_variant_ref as variant,
    if(is_ours, json_merge_patch(ext, '{{"order_id": null}}'), ext) as _extra
from events
left join visits using (meta_session_ref)
left join people on coalesce(events.meta_guest_ref, visit.meta_guest_ref) = people.meta_guest_ref;

create view mapped.contacts as
select
    _row_id,
    meta_ref as contact_id,
    nullif(exported.contact_id, meta_ref) as merged_into,
    coalesce(bxt.name, full_name(bxt.firstName, bxt.lastName)) as name,
    bxt.email, bxt.identifiers, customer_group,
    ext as _extra
from exported
where folder = 'guests' and upper(type) is distinct from 'VISITOR';

create view mapped.orders as
select
    _row_id,
    '*' as _keys,
    coalesce(core_reference_id, meta_ref) as order_id,
    coalesce(core_ordered_at, meta_created_at) as ordered_at,
    -- In Footfall's exports each line names its own customer, or has none.
    if(line_count is null, meta_guest_ref, null) as customer_id,
    core_status as status,
    -- Footfall's `revenue` is in the same currency as that of the lines.
    if(revenue <> core_price and amount(revenue) <> 0, report_currency, core_currency_code) as currency,
    if(currency is distinct from core_currency_code, revenue, core_price) as price,
    bxt.channel,
    bxt.pointOfSale as point_of_sale,
    ext as _extra
from exported, converted_to
where folder = 'orders';

create view mapped.order_items as
with lines as (
    select *, is_counted is not null as is_ours from exported where folder = 'order_items'
)

select
    _row_id,
    '*' as _keys,
    coalesce(sale.order_id, meta_order_ref) as order_id,
    coalesce(if(is_ours, core_reference_id, null), meta_ref) as line_id,
    coalesce(core_ordered_at, sale.core_ordered_at, meta_created_at) as ordered_at,
    if(is_ours, meta_guest_ref, coalesce(meta_guest_ref, sale.meta_guest_ref)) as customer_id,
    core_product_id as product_id,
    core_name as product_name,
    core_quantity as quantity,
    case when is_ours or basis = 'line' then coalesce(lines.revenue, core_price) end as revenue,
    case when not is_ours and basis = 'unit' then core_price end as unit_price,
    if(lines.revenue is null or core_currency_code is null, core_currency_code, report_currency) as currency,
    cost,
    try_cast(amount(list_revenue) / nullif(amount(core_quantity), 0) as decimal(18, 4))::varchar as list_price,
    coalesce(lines.status, core_status) as status,
    ext as _extra
from lines
left join sales using (meta_order_ref)
cross join basis
cross join converted_to
-- Such a line was made for an order that had neither lines nor a price, and that order is loaded.
where not is_ours or core_price is not null;

create view mapped.experience_definitions as
select
    _row_id, '*' as _keys, meta_ref as experience_id, name, type, status, variants, meta_modified_at as updated_at,
    ext as _extra
from exported
where folder = 'experience_definitions';
