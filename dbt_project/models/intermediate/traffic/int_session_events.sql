{{ config(materialized='working_view', meta={'role': 'session_members'}) }}

select
    spans.session_key,
    spans.session_date,
    -- Trackers stamp a batch with one time, and logs count in seconds. Such events are not known to follow the view.
    events.earlier_views = spans.views_before_session
    or (events.occurred_at = spans.first_view_at and not events.has_new_sequence) as is_arrival,
    events.*
from {{ ref('int_ordered_events') }} as events
-- With an inner join, DuckDB expects far too few rows, and joins them the wrong way round downstream.
left join {{ ref('int_session_spans') }} as spans
    on
        events.stream_key = spans.stream_key
        and events.event_date = spans.event_date
        and events.position >= spans.start_position
        and events.position < spans.end_position
        and {{ in_scope('spans.session_date') }}
where spans.session_key is not null
