{{ config(materialized='by_day') }}

{%- set events = ref('stg_events') %}

with sessions as not materialized (
    select * from {{ ref('int_sessions') }}
    where not is_bot
),

-- A session counts once under a key, however often it has it.
event_keys as (
    select
        session_key,
        if(is_page_view, 'page', type) as dimension,
        {{ dimension_key('subject') }} as dimension_key,
        count(*) as occurrences
    from {{ ref('int_session_events') }}
    where is_page_view or type in ('goal', 'outcome', 'download', 'search')
    group by all

    {%- for name, dimension in own_dimensions('event').items() %}

        union all
        select
            session_key,
            {{ text(name) }} as dimension,
            {{ dimension_key(dimension.key) }} as dimension_key,
            count(*) as occurrences
        from {{ events }}
        inner join (select event_key, session_key from {{ ref('int_session_events') }}) using (event_key)
        where {{ dimension.get('where') or 'true' }}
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

{%- for name, dimension in session_dimensions().items() %}

    union all
    select
        session_date,
        site,
        {{ text(name) }} as dimension,
        {{ dimension_key(dimension.key) }} as dimension_key,
        {{ session_measures() }},
        count(*) as occurrences
    from sessions
    where {{ dimension.get('where') or 'true' }}
    group by all
{%- endfor %}
