-- The page views of the chosen visits, by their distance from each visit's origin: its first view, its last, or the
-- first of one page. Those beyond the diagram's depth are counted together.
with events as not materialized (
    select * from fct_events
    where {dates}
),

sessions as (
    select session_id::uuid as session_uuid, page_views, engagement_value
    from fct_sessions
    where {visits}
),

-- A path ends where its map's goal is first met.
paths as (
    select session_uuid, sessions.engagement_value, {last_view} as last_view
    from sessions
    {goal_join}
),

origins as (
    select paths.*, {origin} as origin
    from paths
    {origin_join}
),

-- The time after any other event belongs to the page that is open.
later_seconds as (
    select session_uuid, view_number, sum(seconds_on_page) as seconds
    from events
    where type <> 'page_view' and seconds_on_page <> 0
    group by all
)

select
    least(greatest(view_number - origin, -{depth}), {depth}) as distance,
    coalesce(page, '(none)') as page,
    if(abs(view_number - origin) < {depth}, previous_page, null) as previous_page,
    least(view_number, 3) as view_number,
    view_number = last_view as is_last,
    count(*) as views,
    sum(origins.engagement_value)::bigint as engagement_value,
    (coalesce(sum(seconds_on_page), 0) + coalesce(sum(later_seconds.seconds), 0))::double as duration_seconds
from events
inner join origins using (session_uuid)
left join later_seconds using (session_uuid, view_number)
where type = 'page_view' and view_number <= last_view
group by all
