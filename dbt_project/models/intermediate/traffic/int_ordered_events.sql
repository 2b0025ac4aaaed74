{{ config(materialized='working_table') }}

{%- set longest_run = fact('longest_run_seconds') %}

-- Sorting is the costly step. It is done once, and the many columns that describe a visit stay out of it.
-- Each window below takes the rows as they come, so no step may join or group.
with sorted as (
    select
        event_key,
        visitor_id,
        event_id,
        occurred_at,
        type,
        is_page_view,
        page,
        name,
        engagement_value,
        monetary_value,
        unconverted,
        may_name_origin,
        duration_seconds as _duration,
        source_session_id as _sent_id,
        sequence as _sequence,
        {{ local_date('occurred_at') }} as _date,
        hash(referring_site, page_host, {{ first_sent_attributes() | join(', ') }}) as _attributes
    {{ and_sent_columns('events', as_prefix='own_') }}
    from {{ ref('stg_events') }}
    order by
        visitor_id{{ ', source_session_id' if is_in_use('events.session_id') }},
        occurred_at{{ ', sequence' if is_in_use('events.sequence') }}, event_id, not is_page_view, tie_break
),

runs as (
    select
        *,
        case
            when (visitor_id is distinct from lag(visitor_id) over ()) then true
            when (_sent_id is distinct from lag(_sent_id) over ()) then true
            -- A sent id starts afresh after a whole day, from noon to noon, without an event.
            when _sent_id is not null
                then
                    {{ local_date(plus_seconds('occurred_at', longest_run)) }}
                    - {{ local_date(plus_seconds('lag(occurred_at) over ()', longest_run)) }} > 1
            else
                epoch_us(occurred_at) - epoch_us(lag(occurred_at) over ())
                > {{ setting('traffic.session_timeout_minutes') }} * 60e6
        end as _opens_run,
        row_number() over () as _number,
        count(if(is_page_view, true, null)) over (stream rows unbounded preceding) as _views,
        {{ latest_where("coalesce(page, '(none)')", 'is_page_view') }} as _open_page
    from sorted
    window stream as ()  -- noqa: PRS
),

starts as (
    select
        *,
        -- A run crosses only the midnight that comes soon after its start. Every later one begins a new session.
        case
            when _opens_run then true
            when _date = lag(_date) over () then false
            else _date > {{ local_date(plus_seconds(latest_where('occurred_at', '_opens_run'), longest_run)) }}
        end as _opens
    from runs
    window stream as ()  -- noqa: PRS
),

numbered as (
    select
        *,
        {{ latest_where('event_key', '_opens') }} as session_key,
        {{ latest_where('_date', '_opens') }} as session_date,
        -- The length keeps apart ids that would run together.
        if(_opens, md5(concat_ws(' ', length(visitor_id), visitor_id, epoch_us(occurred_at), _sent_id)), null) as _id,
        _number - {{ latest_where('_number', '_opens') }} + 1 as position,
        _views - {{ latest_where('_views - is_page_view::int', '_opens') }} as view_number
    from starts
    window stream as ()  -- noqa: PRS
)

select
    columns('^[^_]'),
    {{ latest_where('_id', '_opens') }} as session_id,
    {{ latest_where('_id::uuid', '_opens') }} as session_uuid,
    (_attributes is distinct from lag(_attributes) over ()) as has_new_attributes,
    -- Trackers stamp a batch with one time, and logs count in seconds. Such events are not known to follow the view.
    view_number = is_page_view::int or (
        occurred_at = {{ latest_where('occurred_at', 'is_page_view and view_number = 1') }}
        and (_sequence is not distinct from lag(_sequence) over ())
    ) as is_arrival,
    if(view_number > is_page_view::int, lag(_open_page) over (), null) as previous_page,
    -- A page that was sent with no duration is taken to be open until the next view, or the session's last event.
    case
        when view_number = 0 then 0
        when {{ latest_where('_duration is not null', 'is_page_view') }} then if(is_page_view, _duration, 0)
        when lead(_opens, 1, true) over () then 0
        else (epoch_us(lead(occurred_at) over ()) // 100 - epoch_us(occurred_at) // 100)::decimal(14, 0) * 0.0001
    end::decimal(18, 4) as seconds_on_page
from numbered
window stream as ()  -- noqa: PRS
qualify {{ in_scope('session_date') }}
