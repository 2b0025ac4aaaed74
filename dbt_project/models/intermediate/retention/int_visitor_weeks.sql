{{ config(schema='internal') }}

with sessions as not materialized (
    select * from {{ ref('session_people') }}
),

weeks as (
    select
        person_id,
        date_trunc('week', session_date)::date as week,
        min(started_at) as started_at
    from sessions
    group by all
),

first_sessions as (
    select
        person_id,
        started_at as first_seen_at,
        date_trunc('week', min(session_date))::date as cohort_week,
        min(session_id) as first_session_id,
        arg_min(channel, session_id) as first_channel
    from sessions
    semi join (select person_id, min(started_at) as started_at from weeks group by all) using (person_id, started_at)
    group by person_id, started_at
),

data_end as (
    {{ newest_day_apart_from_strays('sessions', 'session_date') }}
)

select
    person_id,
    first_sessions.first_session_id,
    first_sessions.first_seen_at,
    first_sessions.first_channel,
    first_sessions.cohort_week,
    ((weeks.week - first_sessions.cohort_week) // 7)::integer as weeks_since,
    -- The newest day may be only partly loaded, so its week is not over even if it is a Sunday.
    ((date_trunc('week', data_end.newest_date)::date - first_sessions.cohort_week) // 7)::integer as complete_weeks
from weeks
inner join first_sessions using (person_id)
cross join data_end
