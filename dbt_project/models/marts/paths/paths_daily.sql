{{ config(materialized='by_day') }}

{%- set steps = range(1, deepest_map() + 1) | list %}

with routes as (
    {%- for name, map in path_maps().items() %}
        {{ 'union all' if not loop.first }}
        select {{ text(name) }} as map, * from ({{ routes(map) }})
    {%- endfor %}
),

-- Steps as columns, since grouping by a list is slow.
steps as (
    select
        sessions.session_date,
        sessions.site,
        sessions.engagement_value,
        routes.map,
        routes.step_count,
        {%- for step in steps %}
            routes.pages[{{ step }}] as step_{{ step }},
            routes.milliseconds[{{ step }}] as milliseconds_{{ step }},
        {%- endfor %}
        length(routes.pages) as deepest
    from routes
    inner join {{ ref('int_sessions') }} as sessions on routes.session_key = sessions.session_key
)

{%- for depth in steps %}
    {%- set prefix = 'step_' ~ steps[:depth] | join(', step_') %}

    {{ 'union all' if not loop.first }}
    select
        session_date,
        site,
        map,
        [{{ prefix }}] as path,
        {{ depth }}::bigint as depth,
        count(*) as visits,
        count_if(step_count = {{ depth }})::bigint as exits,
        sum(engagement_value)::bigint as engagement_value,
        sum(if(step_count = {{ depth }}, engagement_value, 0))::bigint as exit_value,
        sum(milliseconds_{{ depth }})::bigint / 1000 as duration_seconds
    from steps
    where deepest >= {{ depth }}
    group by session_date, site, map, {{ prefix }}
{%- endfor %}
