{{ config(materialized='by_day', meta={'waits_for_rebuild': true}) }}

select
    session_id,
    session_date,
    visitor_id,
    site,
    started_at,
    events,
    page_views,
    user_agent,
    is_bot
from {{ ref('int_sessions') }}
where is_bot
