{{ config(materialized='working_view') }}

with sign_ins as (
    select * from {{ ref('int_sign_ins') }}
),

starts as (
    select
        visitor_id,
        started_at,
        min(contact_id) as contact_id
    from sign_ins
    group by visitor_id, started_at
),

-- A device belongs to whoever last identified themselves on it, and before that to whoever did first.
owner_changes as (
    select
        visitor_id,
        contact_id,
        if(row_number() over device = 1, '-infinity', started_at) as since
    from starts
    window device as (partition by visitor_id order by started_at)
    qualify contact_id is distinct from lag(contact_id) over device
),

ownership as (
    select
        *,
        lead(since, 1, 'infinity') over (partition by visitor_id order by since) as until
    from owner_changes
),

-- Of two sessions that begin together on one device, the second has a contact who is not the owner.
others as (
    select
        sign_ins.session_id,
        sign_ins.contact_id
    from sign_ins
    inner join starts using (visitor_id, started_at)
    where sign_ins.contact_id <> starts.contact_id
)

select
    sessions.session_id,
    sessions.session_date,
    sessions.visitor_id,
    sessions.started_at,
    sessions.ended_at,
    sessions.engagement_value,
    sessions.channel,
    sessions.campaign,
    coalesce(others.contact_id, ownership.contact_id) as contact_id
from {{ ref('fct_sessions') }} as sessions
left join others on sessions.session_id = others.session_id
left join ownership
    on
        sessions.visitor_id = ownership.visitor_id
        and sessions.started_at >= ownership.since
        and sessions.started_at < ownership.until
