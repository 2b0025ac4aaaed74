-- GA4's events, with their parameters taken apart.
create view with_params as
select
    * exclude (event_params),
    [one.key for one in event_params] as keys,
    [
        coalesce(
            one.value.string_value, one.value.int_value,
            -- JSON writes 10 where Parquet has 10.0.
            try_cast(coalesce(one.value.double_value, one.value.float_value) as double)::varchar,
            one.value.double_value, one.value.float_value
        )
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

-- What Google works out about a visit, and may revise between the intraday table and the daily one.
create macro is_revised(key) as key in (
    'source', 'medium', 'campaign', 'campaign_id', 'term', 'content', 'gclid', 'gclsrc', 'dclid', 'gbraid', 'wbraid', 'srsltid',
    'gad_source', 'gad_campaignid', 'ga_session_id', 'ga_session_number', 'session_engaged', 'engaged_session_event', 'entrances'
);

-- Parameters that have a column of Footfall's, and the tag's own bookkeeping.
create macro is_built_in(key) as
    (is_revised(key) and key not in ('term', 'content')) or starts_with(key, 'firebase_') or key in (
        'page_location', 'page_referrer', 'search_term', 'transaction_id', 'currency', 'engagement_time_msec', 'debug_mode',
        'ignore_referrer', 'batch_page_id', 'batch_ordering_id', 'batch_event_index', 'unique_search_term'
    );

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
    coalesce(known_id(user_pseudo_id), known_person(user_id), user_pseudo_id, if(user_id is null, null, 'anonymous'))
        as visitor_id,
    user_id as contact_id,
    param(keys, cells, 'ga_session_id') as session_id,
    param(keys, cells, 'ga_session_number') as session_number,
    batch_event_index as sequence,
    if(event_name = 'screen_view', param(keys, cells, 'firebase_screen'), param(keys, cells, 'page_location')) as named_page,
    coalesce(named_page, case when event_name = 'screen_view' then coalesce(
        param(keys, cells, 'screen_name'), param(keys, cells, 'firebase_screen_class'), param(keys, cells, 'screen_class')
    ) end) as page,
    coalesce(host(page), given(device.web_info.hostname), given(app_info.id)) as site,
    param(keys, cells, 'page_referrer') as referrer,
    case
        when event_name in ('view_search_results', 'search') then param(keys, cells, 'search_term')
        when event_name = 'file_download' then coalesce(param(keys, cells, 'file_name'), param(keys, cells, 'link_url'))
    end as subject,
    -- Google asks testing tools for TOOL-EXPERIMENT-VARIANT. Optimizely adds the names, in brackets.
    regexp_extract(
        param(keys, cells, 'exp_variant_string'), '^(?:[^-()]+-)?([^()]+)(?:\(.*\))?-([^-()]+)(?:\((.*)\))?$',
        ['experiment', 'variant', 'variant_name']
    ) as exposure,
    session_traffic_source_last_click.cross_channel_campaign as last_click,
    session_traffic_source_last_click.manual_campaign as last_tags,
    coalesce(
        given(collected_traffic_source.gclid), given(collected_traffic_source.dclid), param(keys, cells, 'gclid'),
        param(keys, cells, 'dclid'), param(keys, cells, 'gbraid'), param(keys, cells, 'wbraid')
    ) is not null as has_click_id,
    coalesce(
        -- A click on a Google ad is often put down as google / organic.
        case when not (has_click_id and lower(coalesce((last_click).medium, '')) in ('organic', '(none)'))
            then tags((last_click).source, (last_click).medium, (last_click).campaign_name)
        end,
        case when has_click_id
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
    '{{' || array_to_string([
        to_json(key) || ':' || to_json(cells[n]) for key, n in keys if not is_built_in(key) and cells[n] not in ('', '(not set)')
    ], ',') || '}}' as own_params,
    -- Events that a browser sends together share their time, and differ only in these.
    md5(concat_ws(
        '|', coalesce(event_bundle_sequence_id, ''), coalesce(batch_page_id, ''), coalesce(batch_ordering_id, ''),
        coalesce(sequence, ''),
        array_to_string(list_sort([key || '=' || cells[n] for key, n in keys if not is_revised(key)]), '|'),
        nullif(array_to_string([
            concat_ws(' ', one.item_id, one.item_name, one.quantity, one.item_list_name, one.promotion_id, one.promotion_name)
            for one in items
        ], '|'), '')
    ))[:12] as details,
    event_name in ('in_app_purchase', 'app_store_subscription_convert', 'app_store_subscription_renew', 'app_store_refund')
        as is_from_a_store,
    event_name in ('refund', 'app_store_refund') as is_refund,
    case when is_from_a_store or event_name in ('purchase', 'ecommerce_purchase', 'refund')
        then struct_pack(keys, cells, ecommerce, items, dollars := event_value_in_usd)
    end as sale
from with_params;
