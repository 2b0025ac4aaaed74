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
   The steps are columns of their own, because an aggregate that collects lists cannot spill. #}
{% macro routes(map) %}
    {%- set has_goal = map.get('goal') is not none -%}
    {%- set steps = range(1, depth_of(map) + 1) -%}
    with members as not materialized (
        select
            sessions.session_key,
            sessions.session_date,
            sessions.site,
            sessions.engagement_value,
            {{ 'goals.view_number' if has_goal else 'sessions.page_views' }} as step_count
        from {{ ref('int_sessions') }} as sessions
        {%- if has_goal %}
        inner join (
            select session_key, min(view_number) as view_number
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

    events as (
        select *, {{ 'step_count - view_number + 1' if map.get('reversed') else 'view_number' }} as step
        from {{ ref('int_session_events') }}
        {{- ' inner join members using (session_key)' if map.get('reversed') }}
        where view_number > 0 and step between 1 and {{ depth_of(map) }}
    ),

    side_by_side as (
        select
            session_key
            {%- for step in steps %},
            max(if(is_page_view and step = {{ step }}, subject_key, null)) as page_{{ step }},
            sum(if(step = {{ step }}, seconds_on_page, 0)) as seconds_{{ step }}
            {%- endfor %}
        from events
        group by session_key
    )

    select
        members.* exclude (session_key)
        {%- for step in steps %},
        if({{ step }} <= step_count, page_{{ step }}, null) as step_{{ step }},
        seconds_{{ step }}
        {%- endfor %}
    from members
    inner join side_by_side using (session_key)
{% endmacro %}
