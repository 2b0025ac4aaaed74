{{ config(
    materialized='working_table',
    meta={'changed_days': {
        'campaigns': days_with_campaign(),
        'channel_rules': days_with_channel_rule(),
        'labels': days_with_label('channel', 'campaign')
    }}
) }}

{%- set has_agents = is_in_use('events.user_agent') %}
{%- set has_rules = is_in_use('channel_rules') %}
{%- set ruled_channel = if_joined(has_rules, 'by_rule.channel') %}

with sessions as not materialized (
    select
        totals.*,
        attributes.* exclude (session_key) replace (
            {{ label_or('channels', 'attributes.channel') }} as channel,
            coalesce({{ label_or('campaigns', 'attributes.campaign') }}, origins.tagged_campaign) as campaign
        ),
        origins.referring_site,
        origins.traffic_source,
        origins.traffic_medium,
        coalesce(origins.default_channel, 'direct') as _default_channel
    from {{ ref('int_session_totals') }} as totals
    inner join {{ ref('int_session_attributes') }} as attributes on totals.session_key = attributes.session_key
    left join {{ ref('int_session_origins') }} as origins on totals.session_key = origins.session_key
    {{ join_label('channels', 'attributes.channel') }}
    {{ join_label('campaigns', 'attributes.campaign') }}
),

{% if has_agents -%}
    -- User agents and origins repeat, so each is read once.
    agents as (
        select
            user_agent,
            {{ device_of('user_agent', 'known') }} as device,
            {{ browser_of('known') }} as browser,
            {{ os_of('known') }} as os,
            {{ is_bot('user_agent', 'known') }} as is_bot
        from (
            select
                user_agent,
                read_user_agent(user_agent) as known
            from {{ ref('int_attribute_events') }}
            where user_agent is not null
            group by user_agent
        )
    ),
{%- endif %}

{% if has_rules -%}
    by_rule as (
        select
            origins.*,
            -- The newest file's rules come first, each file from top to bottom.
            arg_min(rules.channel, (-(rules._row_id >> 32), rules._row_id)) as channel
        from (
            select
                traffic_source,
                traffic_medium,
                referring_site
            from {{ ref('int_session_origins') }}
            union distinct
            -- A direct visit has no row there, but meets a rule whose cells are all empty.
            select
                null as traffic_source,
                null as traffic_medium,
                null as referring_site
        ) as origins
        inner join {{ source('collection', 'channel_rules') }} as rules
            on {{ matches_channel_rule('origins', 'rules') }}
        group by origins.traffic_source, origins.traffic_medium, origins.referring_site
    ),
{%- endif %}

first_events as (
    select
        visitor_id,
        min(occurred_at) as occurred_at
    from {{ source('collection', 'first_events') }}
    where visitor_id in (select events.visitor_id from {{ ref('int_attribute_events') }} as events)
    group by visitor_id
)

select
    sessions.* exclude (_default_channel) replace (
        coalesce(sessions.site, '(none)') as site,
        coalesce(sessions.channel, {{ ruled_channel }}, campaigns.channel, sessions._default_channel) as channel,
        coalesce(sessions.device, {{ if_joined(has_agents, 'agents.device') }}) as device,
        coalesce(sessions.browser, {{ if_joined(has_agents, 'agents.browser') }}) as browser,
        coalesce(sessions.os, {{ if_joined(has_agents, 'agents.os') }}) as os
    ),
    -- The length keeps apart ids that would run together.
    md5(concat_ws(
        ' ', length(sessions.visitor_id), sessions.visitor_id, epoch_us(sessions.started_at), sessions.source_session_id
    )) as session_id,
    sessions.page_views = 1 as is_bounce,
    sessions.channel is not null as is_channel_sent,
    campaigns.campaign_group,
    if(sessions.session_number > 1 or first_events.occurred_at < sessions.started_at, 'returning', 'new')
        as visitor_type,
    coalesce({{ if_joined(has_agents, 'agents.is_bot') }}, false) as is_bot
from sessions
left join {{ source('collection', 'campaigns') }} as campaigns on sessions.campaign = campaigns.campaign
left join first_events on sessions.visitor_id = first_events.visitor_id
{%- if has_agents %}
    left join agents on sessions.user_agent = agents.user_agent
{%- endif %}
{%- if has_rules %}
    left join by_rule
        on
            sessions.traffic_source is not distinct from by_rule.traffic_source
            and sessions.traffic_medium is not distinct from by_rule.traffic_medium
            and sessions.referring_site is not distinct from by_rule.referring_site
{%- endif %}
