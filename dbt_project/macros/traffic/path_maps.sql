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


{# One row for each session in a map, with its first steps and how many it has in all. #}
{% macro routes(map) %}
    {%- set depth = depth_of(map) -%}
    {%- set first = 'arg_max' if map.get('reversed') else 'arg_min' -%}
    select
        events.session_key,
        count(*) as step_count,
        {{ first }}(coalesce(events.subject, '(none)'), events.position, {{ depth }}) as pages,
        {{ first }}(
            coalesce(
                (events.duration_seconds * 1000)::bigint,
                epoch_ms(least(events.next_view_at, sessions.ended_at)) - epoch_ms(events.occurred_at)
            ),
            events.position,
            {{ depth }}
        ) as milliseconds
    from {{ ref('int_session_events') }} as events
    inner join {{ ref('int_sessions') }} as sessions on events.session_key = sessions.session_key
    {%- if map.get('goal') is not none %}
    inner join (
        select session_key, min(position) as position
        from {{ ref('int_session_events') }}
        where type = 'goal' and subject = {{ text(map.goal) }}
        group by session_key
    ) as goals on events.session_key = goals.session_key and events.position < goals.position
    {%- endif %}
    where
        events.is_page_view and not sessions.is_bot
        {%- for attribute, values in map.get('filter', {}).items() %}
        and coalesce(sessions.{{ quoted(attribute) }}::varchar, '(none)')
        in {{ text_list([values] if values is string else values) }}
        {%- endfor %}
    group by events.session_key
{% endmacro %}
