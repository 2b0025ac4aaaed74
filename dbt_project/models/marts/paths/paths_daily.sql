{{ config(materialized='by_day') }}

with routes as (
    {%- for name, map in path_maps().items() %}
        {{ 'union all' if not loop.first }}
        select {{ text(name) }} as map, * from ({{ routes(map) }})
    {%- endfor %}
),

steps as (
    select
        sessions.session_date,
        sessions.site,
        sessions.engagement_value,
        routes.map,
        routes.pages,
        routes.step_count,
        unnest(range(1, length(routes.pages) + 1)) as depth,
        unnest(routes.milliseconds) as milliseconds
    from routes
    inner join {{ ref('int_sessions') }} as sessions on routes.session_key = sessions.session_key
)

select
    session_date,
    site,
    map,
    pages[:depth] as path,
    depth,
    count(*) as visits,
    count_if(step_count = depth)::bigint as exits,
    sum(engagement_value)::bigint as engagement_value,
    sum(if(step_count = depth, engagement_value, 0))::bigint as exit_value,
    sum(milliseconds)::bigint / 1000 as duration_seconds
from steps
group by all
