{{ config(materialized='working_view', meta={'role': 'session_members'}) }}

-- A view, so that the sessions can be told apart even when another column of the events cannot be computed.
select
    event_key,
    arg_min(event_key, position) over (partition by events.session_key) as session_key,
    session_date
from {{ ref('int_ordered_events') }} as events
