{{ config(materialized='by_day', schema='internal', meta={'waits_for_rebuild': true}) }}

-- Stored, so that a change to the dimensions of traffic_daily does not need the sessions to be made again.
with subjects_of_sessions as (
    select
        session_key,
        subject_key,
        count(*) as occurrences
    from {{ ref('int_session_events') }}
    where is_page_view or type in ('goal', 'outcome', 'download', 'search')
    group by all
),

totals as (
    select
        sessions.session_date,
        sessions.site,
        subjects.subject_key,
        {{ session_measures() }},
        sum(subjects.occurrences)::bigint as occurrences
    from subjects_of_sessions as subjects
    inner join {{ ref('int_sessions') }} as sessions on subjects.session_key = sessions.session_key
    where not sessions.is_bot
    group by all
)

select
    totals.session_date,
    totals.site,
    if(actions.is_page_view, 'page', actions.type) as dimension,
    {{ dimension_key('if(actions.is_page_view, actions.page, actions.name)') }} as dimension_key,
    totals.* exclude (session_date, site, subject_key)
from totals
inner join {{ ref('int_actions') }} as actions on totals.subject_key = actions.action_key
