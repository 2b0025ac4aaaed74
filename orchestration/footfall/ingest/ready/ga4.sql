create view with_params as
select
    * exclude (event_params),
    [one.key for one in event_params] as keys,
    [
        coalesce(one.value.string_value, one.value.int_value, one.value.double_value, one.value.float_value)
        for one in event_params
    ] as cells
from records;

create macro param(keys, cells, wanted) as nullif(nullif(cells[list_position(keys, wanted)], ''), '(not set)');

create macro tags(source, medium, campaign) as
    case when coalesce(given(source), given(medium)) is not null then struct_pack(
        source := given(source),
        medium := given(medium),
        -- Names in brackets, such as (organic), stand for no campaign.
        campaign := case when campaign not like '(%)' then given(campaign) end
    ) end;

create table mapped.records as
select
    _row_id,
    _fault,
    event_name,
    coalesce(
        case when try_cast(event_timestamp as bigint) between 1e14 and 1e16
            then make_timestamp(event_timestamp::bigint) || '+00'
        end,
        event_timestamp
    ) as occurred_at,
    coalesce(user_pseudo_id, user_id) as visitor_id,
    user_id as contact_id,
    param(keys, cells, 'ga_session_id') as session_id,
    param(keys, cells, 'ga_session_number') as session_number,
    batch_event_index as sequence,
    if(event_name = 'screen_view', param(keys, cells, 'firebase_screen'), param(keys, cells, 'page_location')) as page,
    coalesce(host(page), given(device.web_info.hostname), given(app_info.id)) as site,
    param(keys, cells, 'page_referrer') as referrer,
    case
        when event_name in ('view_search_results', 'search') then param(keys, cells, 'search_term')
        when event_name = 'file_download' then coalesce(param(keys, cells, 'file_name'), param(keys, cells, 'link_url'))
    end as subject,
    session_traffic_source_last_click.cross_channel_campaign as last_click,
    session_traffic_source_last_click.manual_campaign as last_tags,
    coalesce(
        tags((last_click).source, (last_click).medium, (last_click).campaign_name),
        -- The tags of a Google Ads click often read google / organic.
        case when coalesce(given(collected_traffic_source.gclid), param(keys, cells, 'gclid')) is not null
            then tags('google', 'cpc', coalesce(collected_traffic_source.manual_campaign_name, param(keys, cells, 'campaign')))
        end,
        tags((last_tags).source, (last_tags).medium, (last_tags).campaign_name),
        tags(
            collected_traffic_source.manual_source, collected_traffic_source.manual_medium,
            collected_traffic_source.manual_campaign_name
        ),
        tags(param(keys, cells, 'source'), param(keys, cells, 'medium'), param(keys, cells, 'campaign'))
    ) as origin,
    given(geo.country) as country, given(geo.region) as region, given(geo.city) as city,
    given(device.category) as device_category, given(device.web_info.browser) as browser,
    given(device.operating_system) as os, given(device.language) as language,
    case when event_name in ('purchase', 'refund') then struct_pack(
        order_id := coalesce(given(ecommerce.transaction_id), param(keys, cells, 'transaction_id')),
        total := coalesce(ecommerce.purchase_revenue, ecommerce.refund_value, param(keys, cells, 'value')),
        currency := param(keys, cells, 'currency'),
        items := [
            struct_pack(
                product_id := given(one.item_id), product_name := given(one.item_name), quantity := one.quantity,
                unit_price := one.price, revenue := if(event_name = 'refund', one.item_refund, one.item_revenue)
            )
            for one in items if coalesce(one.price, one.item_revenue, one.item_refund) is not null
        ]
    ) end as sale
from with_params;

create view mapped.events as
with keyed as (
    select *, md5(concat_ws(' ', visitor_id, occurred_at, event_name, page))[:24] as likeness
    from mapped.records
    -- A purchase without consent to cookies belongs to no session, and is a sale all the same.
    where visitor_id is not null or sale is null
)

select
    _row_id,
    event_name as _event,
    -- Google revises a day's table for some days, so an event must be known again by what does not change.
    coalesce(
        if(event_name = 'purchase', 'purchase-' || sale.order_id, null),
        likeness || '-' || row_number() over (partition by _row_id >> 32, likeness order by sequence, _row_id)
    ) as event_id,
    case
        when event_name in ('page_view', 'screen_view') then 'page_view'
        when event_name in ('view_search_results', 'search') then 'search'
        when event_name = 'file_download' then 'download'
        when event_name = 'purchase' then 'outcome'
        else coalesce(event_name, 'event')
    end as type,
    if(type in ('search', 'download', 'page_view'), subject, event_name) as name,
    if(event_name = 'purchase', coalesce(sale.total, worth_of(sale.items)), null) as monetary_value,
    if(event_name = 'purchase', sale.currency, null) as currency,
    origin.source as utm_source, origin.medium as utm_medium, origin.campaign as utm_campaign, device_category as device,
    occurred_at, visitor_id, contact_id, session_id, session_number, sequence, site, page, referrer,
    country, region, city, browser, os, language
from keyed;

insert into purchases by name
select
    _row_id,
    -- A refund that names neither an amount nor items is of the whole order.
    if(event_name = 'purchase', 'sale', if(sale.total is not null or len(sale.items) > 0, 'refund', 'update')) as kind,
    coalesce(sale.order_id, made_up_order_id(visitor_id, occurred_at)) as order_id,
    if(kind = 'sale', occurred_at, null) as ordered_at,
    occurred_at as updated_at,
    contact_id as customer_id,
    if(kind = 'update', 'refunded', null) as status,
    sale.currency, sale.total, sale.total as price, sale.items, site as point_of_sale
from mapped.records
where sale is not null;
