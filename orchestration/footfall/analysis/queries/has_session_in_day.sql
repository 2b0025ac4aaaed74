select
    (select if(count(session_in_day) = count(*), sum(events), null) from fct_sessions) = (select count(*) from fct_events)
    and not exists (from fct_events where session_in_day is null) as has_index
