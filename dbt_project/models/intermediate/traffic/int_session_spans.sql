{{ config(materialized='working_table') }}

{%- set longest_run = fact('longest_run_seconds') %}

-- A span is the events of one session on one day.
with span_starts as (
    select
        stream_key,
        position,
        event_key,
        event_date,
        occurred_at,
        earlier_views,
        if(is_page_view, occurred_at, next_view_at) as view_at,
        case
            when previous_at is null then true
            -- A sent id starts afresh after a whole day, from noon to noon, without an event.
            when has_session_id
                then
                    {{ local_date(plus_seconds('occurred_at', longest_run)) }}
                    - {{ local_date(plus_seconds('previous_at', longest_run)) }} > 1
            else epoch_us(occurred_at) - epoch_us(previous_at) > {{ setting('traffic.session_timeout_minutes') }} * 60e6
        end as opens_run
    from {{ ref('int_ordered_events') }}
    where opens_run or event_date <> {{ local_date('previous_at') }}
),

runs as (
    select
        *,
        lead(position, 1, 9223372036854775807) over stream as end_position,
        last_value(if(opens_run, occurred_at, null) ignore nulls) over stream as run_started_at,
        last_value(if(opens_run, event_key, null) ignore nulls) over stream as run_key,
        last_value(if(opens_run, earlier_views, null) ignore nulls) over stream as views_before_run,
        last_value(if(opens_run, view_at, null) ignore nulls) over stream as run_viewed_at
    from span_starts
    window stream as (partition by stream_key order by position rows unbounded preceding)
),

-- A run crosses only the midnight that comes soon after its start. Every later one begins a new session.
runs_by_day as (
    select
        *,
        event_date <= {{ local_date(plus_seconds('run_started_at', longest_run)) }} as is_first_session
    from runs
)

select
    stream_key,
    event_date,
    position as start_position,
    end_position,
    if(is_first_session, run_key, event_key) as session_key,
    if(is_first_session, {{ local_date('run_started_at') }}, event_date) as session_date,
    if(is_first_session, views_before_run, earlier_views) as views_before_session,
    if(is_first_session, run_viewed_at, view_at) as first_view_at
from runs_by_day
