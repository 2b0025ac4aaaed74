-- Snowplow's events, with their entities taken apart.

-- Warehouses give each entity, and each kind of event, a column. The enriched stream has one for all.
create macro has_schema(described, name) as starts_with(described.schema, 'iglu:com.snowplowanalytics.' || name || '/');

create macro entities(own_column, contexts, name) as
    coalesce(own_column, [one.data for one in contexts.data if has_schema(one, name)]);

create macro event_data(own_column, unstruct_event, name) as
    coalesce(own_column, if(has_schema(unstruct_event.data, name), unstruct_event.data.data, null));

-- The trackers and enrichments attach these to nearly every event.
create macro is_standard(schema) as
    regexp_matches(schema, '^(iglu:|contexts_)(com.snowplowanalytics|com.iab|com.google|com.dbip|nl.basjes|org.w3|org.ietf)');

-- The events and entities whose fields become columns. An ecommerce action and a screen view are read below.
create macro own_data_of(gathered, event, entities) as [
    struct_pack(schema := one.schema, data := one.data, is_event := one.schema = event.schema or one.schema ^@ 'unstruct_')
    for one in list_concat(gathered, [event], entities)
    if one.data is not null and not regexp_matches(one.schema, 'snowplow_ecommerce_action|mobile.screen_view')
    and (one.schema = event.schema or not is_standard(one.schema))
];

create table mapped.records as
with parsed as (
    select
        columns(lambda name: not regexp_matches(name, '^(contexts|unstruct_event)')),
        own_data_of(contexts_and_events, unstruct_event_.data, contexts_.data) as own_data,
        event_data(
            unstruct_event_com_snowplowanalytics_snowplow_ecommerce_snowplow_ecommerce_action_1, unstruct_event,
            'snowplow.ecommerce/snowplow_ecommerce_action'
        ).type as stated_action,
        event_data(unstruct_event_com_snowplowanalytics_mobile_screen_view_1, unstruct_event, 'mobile/screen_view').name
            as screen,
        entities(contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1, contexts, 'snowplow.ecommerce/transaction')[1]
            as sale,
        entities(contexts_com_snowplowanalytics_snowplow_ecommerce_refund_1, contexts, 'snowplow.ecommerce/refund')[1] as refund,
        len(entities(
            contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_error_1, contexts,
            'snowplow.ecommerce/transaction_error'
        )) > 0 as has_error,
        entities(contexts_com_snowplowanalytics_snowplow_ecommerce_product_1, contexts, 'snowplow.ecommerce/product') as products,
        entities(contexts_com_snowplowanalytics_snowplow_client_session_1, contexts, 'snowplow/client_session')[1] as client,
        entities(contexts_com_snowplowanalytics_snowplow_web_page_1, contexts, 'snowplow/web_page')[1].id as page_view_id
    from records
)

select
    * exclude (products, client),
    coalesce(derived_tstamp, collector_tstamp) as occurred_at,
    coalesce(known_id(domain_sessionid), known_id(client.sessionId)) as session_id,
    -- Anonymous tracking leaves ids out or makes them all zeros. Its visitors are still told apart by what is left.
    coalesce(
        known_id(domain_userid), known_person(user_id), known_id(network_userid), known_id(client.userId), session_id,
        known_id(page_view_id), 'anonymous'
    ) as visitor_id,
    coalesce(host(page_url), app_id) as site,
    -- A failed payment has a transaction entity too.
    coalesce(stated_action, case
        when coalesce(event_name, event, 'unstruct') not in ('snowplow_ecommerce_action', 'unstruct') then null
        when has_error then 'trns_error'
        when refund is not null then 'refund'
        when sale is not null then 'transaction'
    end) as action,
    coalesce(action, if(event = 'struct' or event_name = 'event', se_action, coalesce(event_name, event)), 'event') as _event,
    coalesce(action = 'transaction' and sale is not null, false) as is_action_sale,
    is_action_sale or (action is null and _event = 'transaction' and coalesce(tr_orderid, tr_total) is not null) as is_purchase,
    case when is_purchase then coalesce(
        if(is_action_sale, known_id(sale.transaction_id), known_id(tr_orderid)),
        made_up_order_id(coalesce(domain_userid, user_id, network_userid), occurred_at)
    ) end as order_id,
    case when action in ('transaction', 'refund') then [
        struct_pack(
            product_id := one.id, product_name := one.name, quantity := one.quantity,
            unit_price := coalesce(one.price, if(action = 'refund', '0', null)), revenue := null::varchar,
            categories := [given(one.category)]
        )
        for one in products
    ] end as items,
    -- Both are the whole value of a transaction, with its tax and shipping.
    case
        when is_action_sale then amount_text(less_extras(
            sale.revenue, goods_worth(items) - coalesce(amount(sale.discount_amount), 0),
            tax_and_shipping(sale.tax, sale.shipping)
        ), sale.revenue)
        when is_purchase then amount_text(less_extras(tr_total, null, tax_and_shipping(tr_tax, tr_shipping)), tr_total)
    end as net,
    case when is_purchase then if(is_action_sale, sale.currency, tr_currency) end as currency
from parsed;
