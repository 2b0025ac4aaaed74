{{ config(schema='internal') }}

with sessions as not materialized (
    select * from {{ ref('session_people') }}
),

people as (
    select
        person_number,
        min(started_at) as started_at,
        -- Week 0 begins on this Monday.
        list((session_date - date '0001-01-01') // 7) as weeks
    from sessions
    group by person_number
),

earliest as materialized (
    select
        person_number,
        sessions.person_id,
        sessions.session_id as first_session_id,
        started_at as first_seen_at,
        sessions.channel as first_channel,
        (sessions.session_date - date '0001-01-01') // 7 as first_week,
        people.weeks
    from sessions
    inner join people using (person_number, started_at)
),

-- Few people have two sessions that begin together, and only their ids are compared.
tied as (
    select person_number from earliest
    group by person_number
    having count(*) > 1
),

runners_up as (
    select first_session_id from earliest
    where person_number in (select tied.person_number from tied)
    qualify first_session_id > min(first_session_id) over (partition by person_number)
),

data_end as (
    {{ newest_day_apart_from_strays('sessions', 'session_date') }}
)

select
    person_id,
    first_session_id,
    first_seen_at,
    first_channel,
    date '0001-01-01' + (7 * first_week)::integer as cohort_week,
    list_sort(list_distinct([(week - first_week)::integer for week in weeks])) as active_weeks,
    -- The newest day may be only partly loaded, so its week is not over even if it is a Sunday.
    ((date_trunc('week', data_end.newest_date)::date - cohort_week) // 7)::integer as complete_weeks
from earliest
anti join runners_up using (first_session_id)
cross join data_end
