{{ config(materialized='by_day') }}

with sessions as (
    select * from {{ ref('int_sessions') }} where not is_bot
),

-- A session counts once under a key, however often it has it.
event_keys as (
    {%- for dimension in traffic_dimensions('event') %}
        {{ 'union all' if not loop.first }}
        select
            session_key,
            {{ text(dimension.name) }} as dimension,
            {{ dimension.key }} as dimension_key,
            count(*) as occurrences
        from {{ ref('int_session_events') }}
        where {{ dimension.where or 'true' }}
        group by all
    {%- endfor %}
)

select
    sessions.session_date,
    sessions.site,
    event_keys.dimension,
    event_keys.dimension_key,
    {{ session_measures() }},
    sum(event_keys.occurrences)::bigint as occurrences
from event_keys
inner join sessions on event_keys.session_key = sessions.session_key
group by all

{%- for dimension in traffic_dimensions('session') %}

    union all
    select
        session_date,
        site,
        {{ text(dimension.name) }} as dimension,
        {{ dimension.key }} as dimension_key,
        {{ session_measures() }},
        count(*) as occurrences
    from sessions
    where {{ dimension.where or 'true' }}
    group by all
{%- endfor %}
