-- Their devices. On one that somebody else has identified themselves on, that person's sessions stay.
insert into subjects
with marked as not materialized (
    select
        visitor_id, session_id, occurred_at, {is_named} as is_theirs, {with_orders} as with_orders, {is_anonymous} as is_anonymous
    from ({events})
),

events as (
    from marked where visitor_id in (select {real_visitor_id} from marked where is_theirs)
),

devices as (
    select visitor_id, bool_or(not is_theirs and not is_anonymous) as is_shared, bool_or(with_orders) as with_orders
    from events
    group by visitor_id
),

sessions_of_others as (
    select sessions.visitor_id, sessions.source_session_id, sessions.started_at, sessions.ended_at
    from ({sessions}) as sessions
    inner join events
        on sessions.visitor_id = events.visitor_id
        and sessions.source_session_id is not distinct from events.session_id
        and events.occurred_at between sessions.started_at and sessions.ended_at
    where not events.is_anonymous
    group by all
    having not bool_or(events.is_theirs)
)

select 'used', visitor_id, with_orders from devices
union
select 'device', visitor_id, false from devices where not is_shared
union
select 'moment', events.visitor_id || ' ' || epoch_us(events.occurred_at), false
from events
anti join sessions_of_others as sessions
    on sessions.visitor_id = events.visitor_id
    and sessions.source_session_id is not distinct from events.session_id
    and events.occurred_at between sessions.started_at and sessions.ended_at
where events.is_anonymous
