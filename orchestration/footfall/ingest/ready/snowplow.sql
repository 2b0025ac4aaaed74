-- Warehouses give each entity a column. The enriched stream has them all in `contexts`.
create macro ecommerce_entities(contexts, name) as [
    one.data for one in contexts.data
    if starts_with(one.schema, 'iglu:com.snowplowanalytics.snowplow.ecommerce/' || name || '/')
];

create table mapped.records as
select
    * exclude (
        contexts,
        contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1,
        contexts_com_snowplowanalytics_snowplow_ecommerce_product_1
    ),
    coalesce(derived_tstamp, collector_tstamp) as occurred_at,
    coalesce(domain_userid, user_id, network_userid) as visitor_id,
    coalesce(host(page_url), app_id) as site,
    coalesce(
        contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1, ecommerce_entities(contexts, 'transaction')
    )[1] as sale,
    case
        when sale is not null and coalesce(event_name, 'snowplow_ecommerce_action') = 'snowplow_ecommerce_action'
            then 'transaction'
        when event = 'struct' or event_name = 'event' then coalesce(se_action, 'event')
        else coalesce(event_name, event, 'event')
    end as _event,
    case when sale is not null then
        coalesce(contexts_com_snowplowanalytics_snowplow_ecommerce_product_1, ecommerce_entities(contexts, 'product'))
    end as products,
    _event = 'transaction' and (sale is not null or coalesce(tr_orderid, tr_total) is not null) as is_purchase,
    case when is_purchase
        then coalesce(given((sale).transaction_id), tr_orderid, made_up_order_id(visitor_id, occurred_at))
    end as order_id
from records;

create view mapped.events as
select
    _row_id,
    _event,
    -- A confirmation page that is loaded again sends its transaction again, under a new event id.
    coalesce('purchase-' || order_id, event_id) as event_id,
    case when _event in ('page_view', 'screen_view') then 'page_view' when is_purchase then 'outcome' else _event end
        as type,
    if(type = 'page_view', null, _event) as name,
    if(is_purchase, coalesce(sale.revenue, tr_total), null) as monetary_value,
    if(is_purchase, coalesce(sale.currency, tr_currency), null) as currency,
    occurred_at,
    visitor_id,
    user_id as contact_id,
    domain_sessionid as session_id,
    domain_sessionidx as session_number,
    site,
    page_url as page,
    page_referrer as referrer,
    mkt_source as utm_source,
    mkt_medium as utm_medium,
    mkt_campaign as utm_campaign,
    geo_country as country,
    coalesce(geo_region_name, geo_region) as region,
    geo_city as city,
    br_lang as language,
    useragent as user_agent
from mapped.records;

insert into purchases by name
select
    _row_id, 'sale' as kind, order_id, occurred_at as ordered_at, occurred_at as updated_at, user_id as customer_id,
    coalesce(sale.currency, tr_currency) as currency,
    coalesce(sale.revenue, tr_total) as price,
    sale.revenue as total,
    site as point_of_sale,
    [
        struct_pack(product_id := one.id, product_name := one.name, quantity := one.quantity, unit_price := one.price)
        for one in products
    ] as items
from mapped.records
where is_purchase;

-- The older tracking sends each item as an event of its own, which says nothing of its order.
insert into purchases by name
select
    _row_id, 'items' as kind, ti_orderid as order_id, occurred_at as ordered_at, occurred_at as updated_at,
    user_id as customer_id, ti_currency as currency,
    [struct_pack(
        line_id := concat_ws(' ', ti_sku, ti_name, amount(ti_price)), product_id := ti_sku, product_name := ti_name,
        quantity := ti_quantity, unit_price := ti_price
    )] as items
from mapped.records
where _event = 'transaction_item';
