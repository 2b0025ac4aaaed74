{{ config(materialized='working_view') }}

-- An event that repeats the attributes of the one before it cannot be the first to have one.
with telling as (
    select
        session_key as event_key,
        session_key,
        min(start_position) as position
    from {{ ref('int_session_spans') }}
    where {{ in_scope('session_date') }}
    group by session_key
    union all
    select
        event_key,
        session_key,
        position
    from {{ ref('int_session_events') }}
    where has_new_attributes and position > 1 and event_key <> session_key
),

telling_events as (
    select
        telling.session_key,
        telling.position,
        events.*
    from {{ ref('stg_events') }} as events
    inner join telling on events.event_key = telling.event_key
),

referrals as (
    select
        session_key,
        position,
        referring_site,
        coalesce(referring_site, referrer) as origin
    from telling_events
    where origin is not null
),

hosts as (
    select
        origin,
        any_value({{ host_of('origin') }}) as host
    from (select distinct origin from referrals)
    group by origin
),

own_pages as (
    select
        session_key,
        page_host
    from telling_events
    where page_host is not null
),

referring_sites as (
    select
        referrals.session_key,
        -- A site that was sent goes before one that is derived.
        coalesce(arg_min(referrals.referring_site, referrals.position), arg_min(hosts.host, referrals.position))
            as referring_site
    from referrals
    inner join hosts on referrals.origin = hosts.origin
    anti join own_pages
        on referrals.session_key = own_pages.session_key and hosts.host = own_pages.page_host
    where hosts.host is not null and not {{ is_own_host('hosts.host') }}
    group by referrals.session_key
),

-- Most sessions have nothing to add to their first event, and are spared the costly search.
later as (
    select
        session_key,
        {{ each_column(first_sent_attributes(), 'arg_min($, position)') }}
    from telling_events
    where event_key <> session_key
    group by session_key
)

select
    opening.session_key,
    opening.visitor_id,
    opening.source_session_id,
    {{ each_column(first_sent_attributes(), 'coalesce(opening.$, later.$)') }},
    referring_sites.referring_site
from telling_events as opening
left join later on opening.session_key = later.session_key
left join referring_sites on opening.session_key = referring_sites.session_key
where opening.event_key = opening.session_key
