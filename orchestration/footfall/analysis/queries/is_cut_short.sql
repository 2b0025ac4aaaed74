-- A day is not loaded to its end if each of the seven before it had many visits after the time of its last one.
with newest as (
    select max(started_at) as last_at
    from fct_sessions
    where session_date = date '{day}'
),

earlier as (
    select
        count(*) as visits,
        count_if(epoch(started_at) + 86400 * (date '{day}' - session_date) > epoch(last_at)) as later_visits
    from fct_sessions, newest
    where session_date >= date '{day}' - 7 and session_date < date '{day}'
    group by session_date
)

select count(*) filter (later_visits >= greatest(10, visits / 10)) = 7 as is_cut_short
from earlier
