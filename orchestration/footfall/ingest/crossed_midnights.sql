with streams as (
    select distinct visitor_id, session_id from changed
),

-- As they are now and as they were, since a removed event can also part a session.
moments as (
    select events.visitor_id, events.session_id, epoch_us(events.occurred_at) as at_us
    from (
        select visitor_id, session_id, occurred_at from ({events})
        union all
        select visitor_id, session_id, occurred_at from rows_removed
    ) as events
    semi join streams
        on events.visitor_id = streams.visitor_id and events.session_id is not distinct from streams.session_id
),

steps as (
    select session_id, at_us, lag(at_us) over (partition by visitor_id, session_id order by at_us) as previous_us
    from moments
)

select distinct midnights.day
from steps
asof join midnights on steps.at_us >= midnights.midnight_us
-- No session goes on over a longer wait than this before midnight.
where midnights.midnight_us - steps.previous_us between 1 and if(steps.session_id is null, {timeout_us}, {longest_run_us})
    and (steps.session_id is not null or steps.at_us - midnights.midnight_us <= {timeout_us})
