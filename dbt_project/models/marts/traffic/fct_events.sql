{{ config(materialized='by_day', meta={'keeps_sent_columns': true}) }}

select
    sessions.session_id,
    sessions.session_date,
    sessions.visitor_id,
    events.event_id,
    events.occurred_at,
    members.position - sessions._first_position + 1 as position,
    events.type,
    events.page,
    events.name,
    events.order_id,
    events.experience_id,
    events.variant,
    events.engagement_value,
    events.monetary_value
{{ and_sent_columns('events', of='events', apart_from=event_links()) }}
from {{ ref('stg_events') }} as events
inner join {{ ref('int_session_events') }} as members on events.event_key = members.event_key
inner join {{ ref('int_sessions') }} as sessions on members.session_key = sessions.session_key
where not sessions.is_bot
