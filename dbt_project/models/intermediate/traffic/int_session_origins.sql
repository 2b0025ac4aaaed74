{{ config(materialized='working_view') }}

{%- set events = ref('int_attribute_events') %}

with candidates as (
    select
        session_key,
        position,
        is_arrival,
        referring_site as sent_site,
        coalesce(referring_site, if(is_arrival, referrer, null)) as site,
        if(is_arrival, lower(tagged_source), null) as source,
        if(is_arrival, lower(tagged_medium), null) as medium,
        if(is_arrival, tagged_campaign, null) as campaign,
        is_arrival and has_paid_click as is_paid_click
    from {{ events }}
    where
        referring_site is not null
        or (is_arrival and has_paid_click)
        or (is_arrival and coalesce(referrer, tagged_source, tagged_medium, tagged_campaign) is not null)
),

origins as (
    {{ origins_of("select site as origin from candidates union select source from candidates") }}
),

mediums as (
    {{ mediums_of("select distinct medium from candidates") }}
),

own_pages as (
    select
        session_key,
        page_host
    from {{ events }}
    where page_host is not null
    union distinct
    -- Where a page is only a path, as in a server's log, the site may name its host.
    select
        session_key,
        {{ host_of('site') }} as page_host
    from {{ events }} as events
    where events.page_host is null and contains(events.site, '.')
),

classified as (
    select
        candidates.*,
        sites.host as site_host,
        sites.channel as site_channel,
        mediums.channel as medium_channel,
        sites.channel not in ('none', 'direct') and own_sites.page_host is null as site_refers,
        sources.channel <> 'none' and own_sources.page_host is null as source_refers,
        sources.channel as source_channel,
        -- A shop's newsletter may name the shop as its source. Without such a medium, the source says nothing.
        coalesce(source_refers, site_refers, true) or mediums.channel not in ('none', 'referral') as has_valid_tags
    from candidates
    left join origins as sites on candidates.site = sites.origin
    left join origins as sources on candidates.source = sources.origin
    left join mediums on candidates.medium = mediums.medium
    left join own_pages as own_sites
        on candidates.session_key = own_sites.session_key and sites.host = own_sites.page_host
    left join own_pages as own_sources
        on candidates.session_key = own_sources.session_key and sources.host = own_sources.page_host
),

sessions as (
    select
        session_key,
        -- A site that was sent goes before one that is derived, and a source before both.
        coalesce({{ first_where('sent_site', 'site_refers') }}, {{ first_where('site_host', 'site_refers') }})
            as referring_site,
        coalesce(
            {{ first_where('source_channel', 'source_refers') }},
            {{ first_where('site_channel', 'site_refers and is_arrival') }}
        ) as origin_channel,
        {{ first_where('source', 'has_valid_tags') }} as source,
        {{ first_where('medium', 'has_valid_tags') }} as medium,
        coalesce({{ first_where('medium_channel', 'has_valid_tags') }}, 'none') as medium_channel,
        arg_min(campaign, position) as campaign,
        bool_or(is_paid_click) as is_paid_click
    from classified
    group by session_key
)

select
    session_key,
    referring_site,
    {{ without_addresses('source') }} as traffic_source,
    if(is_paid_click and medium_channel in ('none', 'referral', 'organic'), 'cpc', medium) as traffic_medium,
    {{ without_addresses('campaign') }} as tagged_campaign,
    case
        when medium_channel not in ('none', 'referral', 'organic', 'other') then medium_channel
        when is_paid_click then 'paid'
        when medium_channel = 'organic' then 'organic'
        when origin_channel not in ('referral', 'other') then origin_channel
        when medium_channel = 'referral' then 'referral'
        else coalesce(origin_channel, nullif(medium_channel, 'none'), 'direct')
    end as default_channel
from sessions
