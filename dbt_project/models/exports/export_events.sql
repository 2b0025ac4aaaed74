{{ config(materialized='working_view') }}

{%- set referrers = ref('int_referrer_names') %}
{%- set has_referrers = is_in_use('events.referrer') %}

with sessions as (
    select
        session_date as event_date,
        {{ session_columns_for_events() }}
    from {{ ref('fct_sessions') }} as sessions
    union all
    select * from {{ ref('int_overnight_sessions') }}
),

events as (
    select
        *,
        {{ local_date('occurred_at') }} as _event_date
    from {{ ref('stg_events') }}
)

select
    coalesce(events.event_id, 'event-' || events.event_key) as meta_ref,
    sessions.guest_ref as meta_guest_ref,
    sessions.session_id as meta_session_ref,
    events.occurred_at as meta_created_at,
    sessions.event_date as meta_created_at_date,
    case events.type when 'page_view' then 'VIEW' when 'identify' then 'IDENTITY' else upper(events.type) end as type,
    if(events.name is null, {{ text_map([]) }}, {{ fixed_map({'name': 'events.name'}) }}) as bxt,
    {{ sent_map('events', 'events') }} as ext,
    sessions.client_channel as core_channel,
    {{ text(setting('currency') or fact('event_money.report')) }} as core_currency_code,
    events.language as core_language,
    events.page as core_page,
    events.site as core_point_of_sale,
    events.event_id is not null as has_event_id,
    {%- for column in [
        'visitor_id', 'contact_id', 'source_session_id', 'sequence', 'name', 'engagement_value',
        'monetary_value', 'duration_seconds', 'referring_site', 'channel', 'campaign', 'country', 'region', 'city',
        'device', 'browser', 'os'
    ] %}
        events.{{ column }},
    {%- endfor %}
    {{ personal('user_agent', 'events.user_agent') }} as user_agent,
    {{ 'referrers.name' if has_referrers else 'events.referrer' }} as referrer
from events
inner join sessions on {{ is_in_session('events', 'sessions', 'events._event_date') }}
{%- if has_referrers %}
    left join {{ referrers }} as referrers on events.referrer = referrers.referrer
{%- endif %}
