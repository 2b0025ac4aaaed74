-- The chosen visits, each with the view from which its steps count: its first, its last, or the first of one page.
with events as not materialized (
    select {key} as session, type, page, name, view_number from fct_events
    where {dates}
),

sessions as (
    select {key} as session, session_date, page_views, engagement_value
    from fct_sessions
    where {visits}
),

-- A path ends where its map's goal is first met.
paths as (
    select session, session_date, sessions.engagement_value, {last_view} as last_view
    from sessions
    {goal_join}
)

select paths.*, {origin} as origin
from paths
{origin_join}
