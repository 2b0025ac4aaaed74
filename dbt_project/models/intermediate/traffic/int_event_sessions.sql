{{ config(materialized='working_table') }}

{%- set longest_run = fact('longest_run_seconds') %}

-- Sorting is the costly step, so only the columns that decide it go through. A stream is the events of one visitor
-- that carry the same session id, or none.
with ordered as (
    select
        event_key,
        occurred_at,
        source_session_id is not null as has_session_id,
        first_value(event_key) over stream as stream_key,
        row_number() over stream as position,
        lag(occurred_at) over stream as previous_at,
        lead(if(is_page_view, occurred_at, null) ignore nulls) over stream as view_ends_at
    from {{ ref('stg_events') }}
    window stream as (
        partition by visitor_id, source_session_id
        order by occurred_at, sequence, event_id, not is_page_view, tie_break
    )
),

marked as (
    select
        *,
        {{ local_date('occurred_at') }} as event_date,
        case
            when previous_at is null then true
            -- A sent id starts afresh after a whole day, from noon to noon, without an event.
            when has_session_id
                then
                    {{ local_date(plus_seconds('occurred_at', longest_run)) }}
                    - {{ local_date(plus_seconds('previous_at', longest_run)) }} > 1
            else epoch_us(occurred_at) - epoch_us(previous_at) > {{ setting('traffic.session_timeout_minutes') }} * 60e6
        end as opens_run,
        event_date is distinct from {{ local_date('previous_at') }} as opens_day
    from ordered
),

runs as (
    select
        event_key,
        position,
        view_ends_at,
        event_date,
        last_value(if(opens_run, occurred_at, null) ignore nulls) over stream as run_started_at,
        last_value(if(opens_run, event_key, null) ignore nulls) over stream as run_key,
        last_value(if(opens_day, event_key, null) ignore nulls) over stream as day_key
    from marked
    window stream as (partition by stream_key order by position rows unbounded preceding)
),

-- A run crosses only the midnight that comes soon after its start. Every later one begins a new session.
crossings as (
    select
        *,
        event_date <= {{ local_date(plus_seconds('run_started_at', longest_run)) }} as is_first_session
    from runs
)

select
    event_key,
    if(is_first_session, run_key, day_key) as session_key,
    if(is_first_session, {{ local_date('run_started_at') }}, event_date) as session_date,
    position,
    view_ends_at
from crossings
