create view mapped.events as
with keyed as (
    select
        *,
        md5(concat_ws(' ', visitor_id, occurred_at, event_name, named_page))[:24] as likeness,
        sale is not null and not is_refund as is_purchase
    from mapped.records
    left join sales using (_row_id)
    -- A purchase without consent to cookies belongs to no session, and is a sale all the same.
    where visitor_id is not null or sale is null
),

-- Older workspaces hold ids without details. Such an event keeps its id, or a day that is exported again would double.
plainly_known as (
    select event_id[:24] as likeness
    from known_events
    where
        occurred_at between (select min(try_cast(occurred_at as timestamptz)) from mapped.records)
        and (select max(try_cast(occurred_at as timestamptz)) from mapped.records)
        and event_id[25:] = '-1'
),

named as (select *, if(likeness in (from plainly_known), likeness, likeness || details) as stem from keyed)

select
    _row_id,
    event_name as _event,
    -- Google revises a day's table for some days, so an event must be known again by what does not change.
    coalesce(
        if(event_name = 'purchase', 'purchase-' || transaction_id, null),
        stem || '-' || row_number() over (partition by _row_id >> 32, stem order by sequence, _row_id)
    ) as event_id,
    case
        when event_name in ('page_view', 'screen_view') then 'page_view'
        when event_name in ('view_search_results', 'search') then 'search'
        when event_name = 'file_download' then 'download'
        when is_purchase then 'outcome'
        else coalesce(event_name, 'event')
    end as type,
    if(type in ('search', 'download', 'page_view'), subject, event_name) as name,
    if(is_purchase, order_id, null) as order_id,
    nullif(exposure.experiment, '') as experience_id,
    coalesce(nullif(exposure.variant_name, ''), nullif(exposure.variant, '')) as variant,
    if(is_purchase, coalesce(total, worth_of(items)), null) as monetary_value,
    if(is_purchase, currency, null) as currency,
    origin.source as utm_source, origin.medium as utm_medium, origin.campaign as utm_campaign, device_category as device,
    occurred_at, visitor_id, contact_id, session_id, session_number, sequence, site, page, referrer,
    country, region, city, browser, os, language, own_params::json as _extra
from named;

insert into purchases by name
select
    _row_id,
    -- A refund that names neither an amount nor items is of the whole order.
    if(not is_refund, 'sale', if(total is not null or len(items) > 0, 'refund', 'update')) as kind,
    if(kind = 'sale', occurred_at, null) as ordered_at,
    occurred_at as updated_at,
    contact_id as customer_id,
    if(kind = 'update', 'refunded', null) as status,
    -- A shop whose purchases hold tax and shipping sends its refunds the same way.
    true as is_gross,
    md5(concat(occurred_at, details))[:20] as refund_id,
    order_id, currency, total, price, items, event_name, site as point_of_sale
from mapped.records
inner join sales using (_row_id);
