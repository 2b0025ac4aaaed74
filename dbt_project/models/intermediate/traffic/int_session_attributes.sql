{{ config(materialized='working_view') }}

-- An event that repeats the attributes of the one before it cannot be the first to have one.
with telling_events as (
    select
        ordered.session_key,
        ordered.position,
        events.* exclude (event_key)
    from {{ ref('stg_events') }} as events
    inner join {{ ref('int_session_events') }} as ordered on events.event_key = ordered.event_key
    where ordered.has_new_attributes or ordered.event_key = ordered.session_key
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

firsts as (
    select
        session_key,
        any_value(visitor_id) as visitor_id,
        any_value(source_session_id) as source_session_id,
        {{ each_column(first_sent_attributes(), 'arg_min($, position)') }}
    from telling_events
    group by session_key
)

select
    firsts.*,
    referring_sites.referring_site
from firsts
left join referring_sites on firsts.session_key = referring_sites.session_key
