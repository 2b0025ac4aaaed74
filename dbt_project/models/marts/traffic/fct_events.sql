{{ config(materialized='by_day', meta={'keeps_sent_columns': true, 'only_selects_columns': true}) }}

{#- Days that wait for a rebuild may have a session_uuid of Footfall's. #}
{%- set taken = ['view_number', 'previous_page', 'seconds_on_page', 'session_uuid'] %}

select
    sessions.session_id,
    sessions.session_date,
    sessions.visitor_id,
    events.event_id,
    events.occurred_at,
    events.position::bigint as position,
    events.type,
    events.page,
    events.name,
    {%- for link in event_links() %}
        {{ if_joined(link in fact('sent_columns.events', []), 'events.own_' ~ link) }}::varchar as {{ link }},
    {%- endfor %}
    events.engagement_value,
    events.monetary_value,
    events.view_number::bigint as view_number,
    if(events.previous_view_key is null, null, coalesce(previous.page, '(none)')) as previous_page,
    events.seconds_on_page,
    sessions.session_in_day
{{ and_sent_columns('events', table='events', from_prefix='own_', apart_from=event_links(), taken=taken) }}
from {{ ref('int_session_events') }} as events
inner join {{ ref('int_sessions') }} as sessions on events.session_key = sessions.session_key
-- Only an inner join can look a number up without hashing it.
inner join {{ ref('int_actions') }} as previous
    on coalesce(events.previous_view_key, events.action_key) = previous.action_key
where not sessions.is_bot
