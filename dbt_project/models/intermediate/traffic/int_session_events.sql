{{ config(materialized='working_view') }}

select
    sessions.session_key,
    sessions.session_date,
    sessions.position,
    sessions.view_ends_at,
    events.*
from {{ ref('stg_events') }} as events
inner join {{ ref('int_event_sessions') }} as sessions on events.event_key = sessions.event_key
where {{ in_scope('sessions.session_date') }}
