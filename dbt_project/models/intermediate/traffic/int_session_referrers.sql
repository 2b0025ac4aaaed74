{{ config(materialized='working_view') }}

with events as (
    select * from {{ ref('int_session_events') }}
),

referrals as (
    select
        session_key,
        referring_site,
        if(referring_site is null, referrer, null) as referrer,
        min(position) as position
    from events
    where referring_site is not null or referrer is not null
    group by all
),

hosts as (
    select *, {{ host_of('coalesce(referring_site, referrer)') }} as host from referrals
),

own_pages as (
    select distinct session_key, page_host from events where page_host is not null
)

select
    hosts.session_key,
    -- A site that was sent goes before one that is derived.
    coalesce(arg_min(hosts.referring_site, hosts.position), arg_min(hosts.host, hosts.position)) as referring_site
from hosts
anti join own_pages on hosts.session_key = own_pages.session_key and hosts.host = own_pages.page_host
where
    hosts.host is not null
    {%- for own_host in setting('own_hosts', []) %}
        and not {{ is_host_or_below('hosts.host', host_of(text(own_host))) }}
    {%- endfor %}
group by hosts.session_key
