{# Every path map by name: `pages`, then those in footfall.toml. #}
{% macro path_maps() %}
    {%- set maps = {'pages': {}} -%}
    {%- do maps.update(setting('paths.maps', {})) -%}
    {{ return(maps) }}
{% endmacro %}


{% macro depth_of(map) %}
    {{ return(map.get('depth') or setting('paths.depth', 1)) }}
{% endmacro %}


{% macro deepest_map() %}
    {%- set depths = [] -%}
    {%- for map in path_maps().values() -%}
        {%- do depths.append(depth_of(map)) -%}
    {%- endfor -%}
    {{ return(depths | max) }}
{% endmacro %}


{# One row for each session in a map, with its first steps as columns, and how many it has in all.
   Joins put the steps side by side, because an aggregate that collects lists cannot spill. #}
{% macro routes(map) %}
    {%- set has_goal = map.get('goal') is not none -%}
    {%- set number = 'events.earlier_views - members.earlier_views' -%}
    with members as not materialized (
        select
            sessions.session_key,
            sessions.session_date,
            sessions.site,
            sessions.engagement_value,
            sessions.ended_at,
            sessions.earlier_views,
            {{ 'goals.earlier_views - sessions.earlier_views' if has_goal else 'sessions.page_views' }} as step_count
        from {{ ref('int_sessions') }} as sessions
        {%- if has_goal %}
        inner join (
            select session_key, min(earlier_views) as earlier_views
            from {{ ref('int_session_events') }}
            where type = 'goal' and subject = {{ text(map.goal) }}
            group by session_key
        ) as goals on sessions.session_key = goals.session_key
        {%- endif %}
        where
            not sessions.is_bot
            {%- for attribute, values in map.get('filter', {}).items() %}
            and coalesce(sessions.{{ quoted(attribute) }}::varchar, '(none)')
            in {{ text_list([values] if values is string else values) }}
            {%- endfor %}
    ),

    views as materialized (
        select
            events.session_key,
            {{ 'members.step_count - (' ~ number ~ ')' if map.get('reversed') else number ~ ' + 1' }} as step,
            coalesce(events.subject, '(none)') as page,
            coalesce(
                (events.duration_seconds * 1000)::bigint,
                epoch_ms(least(events.next_view_at, members.ended_at)) - epoch_ms(events.occurred_at)
            ) as milliseconds
        from {{ ref('int_session_events') }} as events
        inner join members on events.session_key = members.session_key
        where
            events.is_page_view and step between 1 and {{ depth_of(map) }}
            {{- ' and step <= members.step_count' if has_goal }}
    )

    select * exclude (session_key, ended_at, earlier_views)
    from members
    {%- for step in range(1, depth_of(map) + 1) %}
    left join (
        select session_key, page as step_{{ step }}, milliseconds as milliseconds_{{ step }}
        from views
        where step = {{ step }}
    ) using (session_key)
    {%- endfor %}
{% endmacro %}
