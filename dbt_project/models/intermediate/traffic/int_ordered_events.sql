{{ config(materialized='working_table') }}

{%- set longest_run = fact('longest_run_seconds') %}
{%- set has_sent_ids, has_sequences = may_be_filled('session_id'), may_be_filled('sequence') %}

-- Sorting is the costly step. It is done once, and the text that describes an event or a visit stays out of it.
-- Each window below takes the rows as they come, so no later step may join or group.
with sorted as (
    select
        events.event_key,
        events.event_id,
        events.occurred_at,
        actions.action_key,
        events.engagement_value,
        events.monetary_value,
        events.lacks_rate,
        events.is_page_view as _is_view,
        events.visitor_id as _visitor_id,
        events.may_name_origin as _may_name_origin,
        events.duration_seconds as _duration,
        events.source_session_id as _sent_id,
        events.sequence as _sequence,
        -- An attribute comes from the first event that has one, so only these three can add a second value.
        hash(
            {%- for name in first_sent_attributes() %}
                events.{{ name }} is null,
            {%- endfor %}
            events.referring_site, events.page_host, events.site
        ) as _attributes
    {{ and_sent_columns('events', as_prefix='own_', table='events') }}
    from {{ ref('stg_events') }} as events
    left join {{ ref('int_actions') }} as actions
        on
            events.type is not distinct from actions.type
            and events.is_page_view is not distinct from actions.is_page_view
            and events.page is not distinct from actions.page
            and events.name is not distinct from actions.name
    order by
        events.visitor_id{{ ', events.source_session_id' if has_sent_ids }},
        events.occurred_at{{ ', events.sequence' if has_sequences }},
        events.event_id, not events.is_page_view, events.tie_break
),

runs as (
    select
        *,
        {{ local_date('occurred_at') }} as _date,
        case
            when (_visitor_id is distinct from lag(_visitor_id) over ()) then true
            {%- if has_sent_ids %}
                when (_sent_id is distinct from lag(_sent_id) over ()) then true
                -- A sent id starts afresh after a whole day, from noon to noon, without an event.
                when _sent_id is not null
                    then
                        {{ local_date(plus_seconds('occurred_at', longest_run)) }}
                        - {{ local_date(plus_seconds('lag(occurred_at) over ()', longest_run)) }} > 1
            {%- endif %}
            else
                epoch_us(occurred_at) - epoch_us(lag(occurred_at) over ())
                > {{ setting('traffic.session_timeout_minutes') }} * 60e6
        end as _opens_run,
        row_number() over () as _number,
        count(if(_is_view, true, null)) over (stream rows unbounded preceding) as _views,
        {{ latest_where('action_key', '_is_view') }} as _open_view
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
        (count(if(_opens, true, null)) over (stream rows unbounded preceding))::integer as session_key,
        {{ latest_where('_date', '_opens') }} as session_date,
        (_number - {{ latest_where('_number', '_opens') }} + 1)::integer as position,
        (_views - {{ latest_where('_views - _is_view::int', '_opens') }})::integer as view_number
    from starts
    window stream as ()  -- noqa: PRS
)

select
    columns('^[^_]'),
    -- Trackers stamp a batch with one time, and logs count in seconds. Such events are not known to follow the view.
    view_number = _is_view::int or (
        occurred_at = {{ latest_where('occurred_at', '_is_view and view_number = 1') }}
        {{ 'and (_sequence is not distinct from lag(_sequence) over ())' if has_sequences }}
    ) as is_arrival,
    _opens or _attributes <> lag(_attributes) over () or (is_arrival and _may_name_origin) as may_add_attributes,
    if(view_number > _is_view::int, lag(_open_view) over (), null) as previous_view_key,
    -- A page that was sent with no duration is taken to be open until the next view, or the session's last event.
    case
        when view_number = 0 then 0
        {%- if may_be_filled('duration_seconds') %}
            when {{ latest_where('_duration is not null', '_is_view') }} then if(_is_view, _duration, 0)
        {%- endif %}
        when lead(_opens, 1, true) over () then 0
        else (epoch_us(lead(occurred_at) over ()) // 100 - epoch_us(occurred_at) // 100)::decimal(14, 0) * 0.0001
    end::decimal(18, 4) as seconds_on_page
from numbered
window stream as ()  -- noqa: PRS
qualify {{ in_scope('session_date') }}
