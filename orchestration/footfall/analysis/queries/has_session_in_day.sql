-- The sums differ if one table was built alone: after new events, or with another timeout or time zone.
select
    (
        select (
            if(count(session_in_day) = count(*), sum(events), null),
            sum(events * session_in_day),
            sum(events * (session_date - date 'epoch'))
        )
        from fct_sessions
    ) is not distinct from (select (count(*), sum(session_in_day), sum(session_date - date 'epoch')) from fct_events)
    and not exists (from fct_events where session_in_day is null) as has_index
