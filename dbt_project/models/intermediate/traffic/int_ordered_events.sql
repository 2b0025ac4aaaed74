{{ config(materialized='working_table') }}

-- Sorting is the costly step. It is done once, and the many columns that describe a visit stay out of it.
with events as (
    select
        *,
        hash(referring_site, page_host, {{ first_sent_attributes() | join(', ') }}) as _attributes
    from {{ ref('stg_events') }}
)

select
    event_key,
    occurred_at,
    {{ local_date('occurred_at') }} as event_date,
    type,
    is_page_view,
    if(is_page_view, page, name) as subject,
    engagement_value,
    monetary_value,
    lacks_rate,
    duration_seconds,
    may_name_origin,
    source_session_id is not null as has_session_id,
    first_value(event_key) over stream as stream_key,
    row_number() over stream as position,
    count(if(is_page_view, true, null)) over (stream rows unbounded preceding) - is_page_view::int as earlier_views,
    lag(occurred_at) over stream as previous_at,
    {{ 'sequence is distinct from lag(sequence) over stream' if is_in_use('events.sequence') else 'false' }}
        as has_new_sequence,
    lead(if(is_page_view, occurred_at, null) ignore nulls) over stream as next_view_at,
    (_attributes is distinct from lag(_attributes) over stream) as has_new_attributes
from events
-- A stream is the events of one visitor that carry the same session id, or none.
window stream as (
    partition by visitor_id{{ ', source_session_id' if is_in_use('events.session_id') }}
    order by occurred_at{{ ', sequence' if is_in_use('events.sequence') }}, event_id, not is_page_view, tie_break
)
