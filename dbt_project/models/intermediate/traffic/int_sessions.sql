{{ config(materialized='working_table') }}

with sessions as (
    select
        totals.*,
        attributes.* exclude (session_key) replace (
            {{ label_or('channels', 'attributes.channel') }} as channel,
            coalesce({{ label_or('campaigns', 'attributes.campaign') }}, attributes.tagged_campaign) as campaign,
            lower(attributes.tagged_source) as tagged_source,
            lower(attributes.tagged_medium) as tagged_medium
        )
    from {{ ref('int_session_totals') }} as totals
    inner join {{ ref('int_session_attributes') }} as attributes on totals.session_key = attributes.session_key
    {{ join_label('channels', 'attributes.channel') }}
    {{ join_label('campaigns', 'attributes.campaign') }}
),

-- User agents and origins repeat, so each is read once.
agents as (
    select
        user_agent,
        {{ device_of('user_agent') }} as device,
        {{ browser_of('user_agent') }} as browser,
        {{ os_of('user_agent') }} as os,
        {{ is_bot('user_agent') }} as is_bot
    from (
        select distinct user_agent from sessions
        where user_agent is not null
    )
),

origins as (
    select
        origins.*,
        -- The newest file's rules come first, each file from top to bottom.
        arg_min(rules.channel, (-(rules._row_id >> 32), rules._row_id)) as rule_channel,
        {{ default_channel('origins.tagged_source', 'origins.tagged_medium', 'lower(origins.referring_site)') }}
            as default_channel
    from (select distinct
        tagged_source,
        tagged_medium,
        referring_site
    from sessions
    where channel is null) as origins
    left join {{ source('collection', 'channel_rules') }} as rules
        on
            (rules.source is null or lower(rules.source) = origins.tagged_source)
            and (rules.medium is null or lower(rules.medium) = origins.tagged_medium)
            and (
                rules.referring_site is null
                or {{ is_host_or_below('lower(origins.referring_site)', host_of('rules.referring_site')) }}
            )
    group by origins.tagged_source, origins.tagged_medium, origins.referring_site
),

first_events as (
    select
        visitor_id,
        min(occurred_at) as occurred_at
    from {{ source('collection', 'first_events') }}
    where visitor_id in (select sessions.visitor_id from sessions)
    group by visitor_id
)

select
    sessions.* exclude (tagged_source, tagged_medium, tagged_campaign) replace (
        coalesce(sessions.site, '(none)') as site,
        coalesce(sessions.channel, origins.rule_channel, campaigns.channel, origins.default_channel) as channel,
        coalesce(sessions.device, agents.device) as device,
        coalesce(sessions.browser, agents.browser) as browser,
        coalesce(sessions.os, agents.os) as os
    ),
    -- The length keeps apart ids that would run together.
    md5(concat_ws(
        ' ', length(sessions.visitor_id), sessions.visitor_id, epoch_us(sessions.started_at), sessions.source_session_id
    )) as session_id,
    sessions.page_views = 1 as is_bounce,
    sessions.channel is not null as is_channel_sent,
    sessions.tagged_source as traffic_source,
    sessions.tagged_medium as traffic_medium,
    campaigns.campaign_group,
    if(sessions.session_number > 1 or first_events.occurred_at < sessions.started_at, 'returning', 'new')
        as visitor_type,
    coalesce(agents.is_bot, false) as is_bot
from sessions
left join agents on sessions.user_agent = agents.user_agent
left join origins
    on
        sessions.tagged_source is not distinct from origins.tagged_source
        and sessions.tagged_medium is not distinct from origins.tagged_medium
        and sessions.referring_site is not distinct from origins.referring_site
left join {{ source('collection', 'campaigns') }} as campaigns on sessions.campaign = campaigns.campaign
left join first_events on sessions.visitor_id = first_events.visitor_id
