{{ config(materialized='working_table') }}

-- An event that repeats the attributes of the one before it cannot be the first to have one.
with chosen as (
    select
        session_key as event_key,
        session_key,
        min(start_position) as position,
        true as is_arrival
    from {{ ref('int_session_spans') }}
    where {{ in_scope('session_date') }}
    group by session_key
    union all
    select
        event_key,
        session_key,
        position,
        is_arrival
    from {{ ref('int_session_events') }}
    where (has_new_attributes or (is_arrival and may_name_origin)) and position > 1 and event_key <> session_key
)

select
    chosen.*,
    events.visitor_id,
    events.source_session_id,
    events.page_host,
    events.referrer,
    events.referring_site,
    events.tagged_source,
    events.tagged_medium,
    events.tagged_campaign,
    events.has_paid_click,
    {{ each_column(first_sent_attributes(), 'events.$') }}
from {{ ref('stg_events') }} as events
inner join chosen on events.event_key = chosen.event_key
