{{ config(materialized='working_view') }}

with sessions as not materialized (
    select * from {{ ref('fct_sessions') }}
),

found as (
    {{ found_contacts('sessions') }}
),

identified as not materialized (
    select
        sessions.session_id,
        sessions.visitor_id,
        sessions.started_at,
        sessions.ended_at,
        sessions.engagement_value,
        coalesce(survivors.surviving_id, sessions.contact_id, found.contact_id) as contact_id
    from sessions
    left join found on sessions.contact_lookup = found.contact_lookup
    left join {{ ref('int_contact_merges') }} as survivors
        on coalesce(sessions.contact_id, found.contact_id) = survivors.contact_id
),

-- A device belongs to whoever last identified themselves on it, and before that to whoever did first.
owner_changes as (
    select
        visitor_id,
        contact_id,
        if(row_number() over device = 1, '-infinity', started_at) as since
    from (
        select
            visitor_id,
            started_at,
            min(contact_id) as contact_id
        from identified
        where contact_id is not null
        group by visitor_id, started_at
    )
    window device as (partition by visitor_id order by started_at)
    qualify contact_id is distinct from lag(contact_id) over device
),

ownership as (
    select
        *,
        lead(since, 1, 'infinity') over (partition by visitor_id order by since) as until
    from owner_changes
)

select identified.* replace (coalesce(identified.contact_id, ownership.contact_id) as contact_id)
from identified
left join ownership
    on
        identified.visitor_id = ownership.visitor_id
        and identified.started_at >= ownership.since
        and identified.started_at < ownership.until
