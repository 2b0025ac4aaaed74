-- The sums differ if one table was built alone, after new events or with another timeout.
select
    (
        select (if(count(session_in_day) = count(*), sum(events), null), sum(events * session_in_day)) from fct_sessions
    ) is not distinct from (select (count(*), sum(session_in_day)) from fct_events)
    and not exists (from fct_events where session_in_day is null) as has_index
