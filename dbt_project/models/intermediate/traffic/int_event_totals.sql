{{ config(materialized='by_day', schema='internal', meta={'waits_for_rebuild': true}) }}

-- Stored, so that a change to the dimensions of traffic_daily does not need the sessions to be made again.
with event_keys as (
    select
        session_key,
        if(is_page_view, 'page', type) as dimension,
        {{ dimension_key('subject') }} as dimension_key,
        count(*) as occurrences
    from {{ ref('int_session_events') }}
    where is_page_view or type in ('goal', 'outcome', 'download', 'search')
    group by all
)

select
    sessions.session_date,
    sessions.site,
    event_keys.dimension,
    event_keys.dimension_key,
    {{ session_measures() }},
    sum(event_keys.occurrences)::bigint as occurrences
from event_keys
inner join {{ ref('int_sessions') }} as sessions on event_keys.session_key = sessions.session_key
where not sessions.is_bot
group by all
