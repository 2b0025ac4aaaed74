{{ config(materialized='by_day', meta={'keeps_sent_columns': true, 'only_selects_columns': true}) }}

{%- set derived = ['view_number', 'previous_page', 'seconds_on_page', 'session_uuid'] %}

with bots as (
    select session_key from {{ ref('int_sessions') }}
    where is_bot
)

select
    session_id,
    session_date,
    visitor_id,
    event_id,
    occurred_at,
    position,
    type,
    page,
    name,
    {%- for link in event_links() %}
        {{ if_joined(link in fact('sent_columns.events', []), 'own_' ~ link) }}::varchar as {{ link }},
    {%- endfor %}
    engagement_value,
    monetary_value,
    {{ derived | join(', ') }}
{{ and_sent_columns('events', from_prefix='own_', apart_from=event_links(), taken=derived) }}
from {{ ref('int_session_events') }}
anti join bots using (session_key)
