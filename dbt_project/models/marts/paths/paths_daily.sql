{{ config(materialized='by_day', meta={'diff_column': 'map'}) }}

{%- set steps = range(1, deepest_map() + 1) | list %}

with routes as (
    {%- for name, map in path_maps().items() %}
        {{ 'union all by name' if not loop.first }}
        select {{ text(name) }} as map, * from ({{ routes(map) }})
    {%- endfor %}
),

pages as materialized (
    select
        subject_key,
        {{ dimension_key('page') }} as page
    from {{ ref('int_actions') }}
    where is_page_view and action_key = subject_key
)

{%- for depth in steps %}
    {%- set prefix = 'step_' ~ steps[:depth] | join(', step_') %}

    {{ 'union all' if not loop.first }}
    select
        session_date,
        site,
        map,
        [
            {%- for step in steps[:depth] %}
                page_{{ step }}.page{{ ',' if not loop.last }}
            {%- endfor %}
        ] as path,
        paths.* exclude (session_date, site, map, {{ prefix }})
    from (
        select
            session_date,
            site,
            map,
            {{ prefix }},
            {{ depth }}::bigint as depth,
            count(*) as visits,
            count_if(step_count = {{ depth }})::bigint as exits,
            sum(engagement_value)::bigint as engagement_value,
            sum(if(step_count = {{ depth }}, engagement_value, 0))::bigint as exit_value,
            sum(seconds_{{ depth }})::double as duration_seconds
        from routes
        where step_{{ depth }} is not null
        group by session_date, site, map, {{ prefix }}
    ) as paths
    {%- for step in steps[:depth] %}
        left join pages as page_{{ step }} on paths.step_{{ step }} = page_{{ step }}.subject_key  -- noqa: LT02
    {%- endfor %}
{%- endfor %}
