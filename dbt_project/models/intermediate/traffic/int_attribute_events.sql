{{ config(materialized='working_table') }}

with chosen as (
    select
        event_key,
        session_key,
        dense_rank() over (partition by session_date order by session_key)::integer as session_in_day,
        position,
        is_arrival
    from {{ ref('int_ordered_events') }}
    where may_add_attributes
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
