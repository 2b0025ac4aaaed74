select
    (select if(count(session_index) = count(*), sum(events), null) from fct_sessions) = (select count(*) from fct_events)
    and not exists (from fct_events where session_index is null) as has_index
