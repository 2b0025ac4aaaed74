{{ config(
    materialized='by_day', meta={'waits_for_rebuild': true, 'keeps_sent_columns': true, 'only_selects_columns': true}
) }}

select
    session_id,
    session_date,
    visitor_id,
    contact_id,
    site,
    started_at,
    ended_at,
    events,
    page_views,
    is_bounce,
    conversions,
    searches,
    cart_type,
    engagement_value,
    monetary_value,
    time_on_site_seconds,
    entry_page,
    exit_page,
    visitor_type,
    channel,
    campaign,
    campaign_group,
    referring_site,
    traffic_source,
    traffic_medium,
    country,
    region,
    city,
    device,
    browser,
    os,
    language,
    user_agent,
    source_session_id,
    session_number,
    contact_lookup,
    is_channel_sent,
    amounts_without_rate,
    session_in_day
{{ and_sent_columns('events') }}
from {{ ref('int_sessions') }}
where not is_bot
