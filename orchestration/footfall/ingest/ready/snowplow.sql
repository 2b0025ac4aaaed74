create view own_events as
select
    _row_id,
    0 as _position,
    _event,
    -- A confirmation page that is loaded again sends its transaction again, under a new event id.
    coalesce('purchase-' || order_id, event_id) as event_id,
    case when _event in ('page_view', 'screen_view') then 'page_view' when is_purchase then 'outcome' else _event end
        as type,
    if(type = 'page_view', null, _event) as name,
    order_id,
    exposures[1].experience_id as experience_id, exposures[1].variant as variant, exposures,
    net as monetary_value,
    currency,
    occurred_at,
    visitor_id,
    user_id as contact_id,
    session_id,
    domain_sessionidx as session_number,
    site,
    coalesce(page_url, screen) as page,
    page_referrer as referrer,
    mkt_source as utm_source,
    mkt_medium as utm_medium,
    mkt_campaign as utm_campaign,
    geo_country as country,
    coalesce(geo_region_name, geo_region) as region,
    geo_city as city,
    br_lang as language,
    useragent as user_agent,
    page_title, mkt_term as term, mkt_content as content, se_category, se_label, se_property, se_value,
    parameters as _extra
from mapped.records
left join attributes using (_row_id);

-- An event has room for one experiment, so each further one gets an event. Some tools attach theirs to every page ping.
create view mapped.events as
with further as (
    select * exclude (_position) from own_events where len(exposures) > 1 and type <> 'page_ping'
)

select * exclude (exposures) from own_events
union all by name
select
    _row_id, _position, 'experiment' as _event, event_id || '-' || _position as event_id, 'experiment' as type,
    exposures[_position].experience_id as experience_id, exposures[_position].variant as variant,
    occurred_at, visitor_id, contact_id, session_id, session_number, site, page, user_agent
from (select *, unnest(range(2, len(exposures) + 1)) as _position from further);

insert into purchases by name
select
    _row_id, 'sale' as kind, order_id, occurred_at as ordered_at, occurred_at as updated_at, user_id as customer_id,
    currency, items, site as point_of_sale, _event as event_name,
    -- The older transaction counts by its price for as long as it has no items.
    if(is_action_sale, sale.revenue, net) as price,
    if(is_action_sale, net, null) as total
from mapped.records
where is_purchase;

insert into purchases by name
select
    _row_id, 'refund' as kind, given(refund.transaction_id) as order_id, occurred_at as updated_at, user_id as customer_id,
    refund.currency, refund.refund_amount as total, true as is_gross, event_id as refund_id, items
from mapped.records
where action = 'refund' and given(refund.transaction_id) is not null;

-- The older tracking sends each item as an event of its own, which says nothing of its order.
insert into purchases by name
select
    _row_id, 'items' as kind, ti_orderid as order_id, occurred_at as ordered_at, occurred_at as updated_at,
    user_id as customer_id, ti_currency as currency,
    [struct_pack(
        line_id := concat_ws(' ', ti_sku, ti_name, amount(ti_price)), product_id := ti_sku, product_name := ti_name,
        quantity := ti_quantity, unit_price := ti_price, categories := [ti_category]
    )] as items
from mapped.records
where _event = 'transaction_item';

-- There a discount shows only as items that are worth more than their transaction. Either may have been loaded before.
insert into purchases by name
with touched as (
    select order_id, max(_row_id) as _row_id, max(currency) as currency
    from purchases
    where kind = 'items' or (kind = 'sale' and total is null)
    group by order_id
),

versions as (
    select order_id, items[1].line_id as line_id, line_amounts(items)[1] as worth, instant(updated_at) as sent_at
    from purchases
    where kind = 'items'
    union all
    select order_id, line_id, unit_price * coalesce(quantity, 1), updated_at
    from known_order_items semi join touched using (order_id)
    where is_from_this_source and revenue is null and not starts_with(line_id, 'refund-')
    union all
    select order_id, null, amount(price), instant(updated_at) from purchases where kind = 'sale'
    union all
    select order_id, null, price, updated_at from known_orders semi join touched using (order_id) where is_from_this_source
),

sums as (
    select
        order_id, min(sent_at) filter (line_id is not null) as first_at, max(sent_at) as latest_at,
        sum(worth) filter (line_id is null) - sum(worth) filter (line_id is not null) as rest
    from (
        from versions
        where worth > 0 or line_id is not null
        qualify row_number() over (partition by order_id, line_id order by sent_at desc, worth) = 1
    )
    group by order_id
)

select
    _row_id, 'items' as kind, order_id, first_at::varchar as ordered_at, latest_at::varchar as updated_at, currency,
    [struct_pack(line_id := 'discount', product_name := '(rest of order)', quantity := '0', revenue := amount_text(rest, null))]
        as items
from touched
inner join sums using (order_id)
where rest < 0;
