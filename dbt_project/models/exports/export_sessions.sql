{{ config(materialized='working_view') }}

with sessions as (
    select
        *,
        date_diff('second', started_at, ended_at) as _seconds
    from {{ ref('fct_sessions') }}
    where {{ is_before_cutoff('started_at') }}
)

select
    sessions.session_id as meta_ref,
    {{ guest_ref('sessions') }} as meta_guest_ref,
    sessions.session_date as meta_created_at_date,
    {{ text(setting('export.client_key')) }} as meta_client_key,
    {{ fixed_map({
        'cartType': 'upper(sessions.cart_type)', 'numSearches': 'sessions.searches', 'language': 'sessions.language'
    }) }} as bxt,
    {{ sent_map('events', 'sessions') }} as ext,
    {{ client_channel('sessions.device') }} as core_channel,
    {{ text(setting('currency') or fact('event_money.report')) }} as core_currency_code,
    nullif(sessions.site, '(none)') as core_point_of_sale,
    sessions.started_at as core_started_at,
    sessions.ended_at as core_ended_at,
    (sessions._seconds // 60 + (sessions._seconds % 60) * 0.01)::decimal(18, 2) as core_duration,
    -- Only what came before the cut-off may show, so a session is open while its next event could still come.
    if(
        {{ is_before_cutoff(plus_seconds('sessions.ended_at', 60 * setting('traffic.session_timeout_minutes', 0))) }},
        'CLOSED',
        'OPEN'
    )
        as core_status,
    sessions.monetary_value as core_value,
    sessions._seconds as duration_seconds,
    {{ [
        'visitor_id', 'contact_id', 'events', 'page_views', 'is_bounce', 'conversions', 'engagement_value',
        'time_on_site_seconds', 'entry_page', 'exit_page', 'visitor_type', 'channel', 'campaign', 'campaign_group',
        'referring_site', 'traffic_source', 'traffic_medium', 'country', 'region', 'city', 'device', 'browser', 'os',
        'language', personal('user_agent', 'user_agent') ~ ' as user_agent', 'source_session_id', 'session_number'
    ] | join(', ') }}
from sessions
