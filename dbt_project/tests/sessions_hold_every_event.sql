{{ config(meta={'dagster': {'ref': {'name': 'fct_sessions'}}}) }}

with counts as (
    select
        session_date,
        sum(events) as events
    from {{ new_rows(ref('fct_sessions')) }}
    group by all
    union all
    select
        session_date,
        sum(events) as events
    from {{ new_rows(ref('bot_sessions')) }}
    group by all
    union all
    select
        session_date,
        -count(*) as events
    from {{ ref('int_ordered_events') }}
    group by all
)

select
    session_date,
    sum(events) as surplus_events
from counts
where {{ is_up_to_date(ref('fct_sessions'), 'session_date') }}
group by session_date
having surplus_events <> 0
