{{ config(materialized='working_table') }}

-- An event that repeats the attributes of the one before it cannot be the first to have one.
with chosen as (
    select
        event_key,
        session_key,
        session_id,
        position,
        is_arrival
    from {{ ref('int_session_events') }}
    where position = 1 or has_new_attributes or (is_arrival and may_name_origin)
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
