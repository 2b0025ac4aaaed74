{{ config(schema='internal') }}

with sessions as not materialized (
    select * from {{ ref('session_people') }}
),

people as (
    select
        person_number,
        min(started_at) as started_at,
        list(date_trunc('week', session_date)::date) as weeks
    from sessions
    group by person_number
),

first_sessions as (
    select
        sessions.person_id,
        sessions.session_id as first_session_id,
        started_at as first_seen_at,
        sessions.channel as first_channel,
        date_trunc('week', sessions.session_date)::date as cohort_week,
        people.weeks
    from sessions
    inner join people using (person_number, started_at)
    qualify sessions.session_id = min(sessions.session_id) over (partition by person_number)
),

data_end as (
    {{ newest_day_apart_from_strays('sessions', 'session_date') }}
)

select
    person_id,
    first_session_id,
    first_seen_at,
    first_channel,
    cohort_week,
    list_sort(list_distinct([((week - cohort_week) // 7)::integer for week in weeks])) as active_weeks,
    -- The newest day may be only partly loaded, so its week is not over even if it is a Sunday.
    ((date_trunc('week', data_end.newest_date)::date - cohort_week) // 7)::integer as complete_weeks
from first_sessions
cross join data_end
