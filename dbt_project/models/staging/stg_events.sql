{{ config(
    materialized='working_view',
    meta={'changed_days': {
        'goals': days_with_goal(), 'labels': days_with_label('name'), 'exchange_rates': days_with_rate()
    }}
) }}

{%- set currency = currency_of('event_money', 'events.currency', 'events._source') %}
{%- set name = label_or('labels', 'events.name') %}
{%- set goal_value = if_joined(is_in_use('goals'), 'goals.engagement_value') %}
{%- set lacks_rate -%}
    events.monetary_value <> 0 and {{ rate() }} is null and not {{ is_report_currency('event_money', currency) }}
{%- endset %}

with events as (
    select
        *,
        -- Events with no id and the same time still need an order that does not depend on their files.
        case when event_id is null then hash(type, page, name, contact_id, site, referrer, channel, campaign) end
            as _tie_break
    from {{ source('collection', 'events') }}
    where {{ is_near_built_days() }} and {{ is_before_cutoff('occurred_at') }}
),

urls as (
    -- DuckDB expects any filter to leave a fifth of the rows. Without one here too, it could take the events for the
    -- smaller side of the join, and hold them all in memory.
    select * from {{ ref('stg_urls') }}
    where starts_with(url, url)
)

select
    events._row_id as event_key,
    events.event_id,
    events.occurred_at,
    events.sequence,
    events._tie_break as tie_break,
    events.visitor_id,
    events.contact_id,
    {{ contact_lookup('events.contact_id', 'events.identifiers', 'events.email') }} as contact_lookup,
    events.session_id as source_session_id,
    events.session_number,
    coalesce(lower(events.type), 'page_view') as type,
    coalesce(lower(events.type), 'page_view') = 'page_view' as is_page_view,
    events.site,
    urls.page,
    urls.page_host,
    {{ name }} as name,
    coalesce(events.engagement_value, if(lower(events.type) = 'goal', {{ goal_value }}, null), 0)
        as engagement_value,
    {{ in_report_currency('event_money', 'events.monetary_value', currency) }} as monetary_value,
    {{ lacks_rate }} as lacks_rate,
    if(
        {{ lacks_rate }},
        struct_pack(amount := events.monetary_value, currency := {{ currency }}, source := events._source),
        null
    ) as unconverted,
    events.duration_seconds,
    events.referrer,
    {{ without_addresses('events.referring_site') }} as referring_site,
    events.channel,
    coalesce(events.campaign, if(lower(events.type) = 'campaign', events.name, null)) as campaign,
    {{ campaign_tag('source') }} as tagged_source,
    {{ campaign_tag('medium') }} as tagged_medium,
    {{ campaign_tag('campaign') }} as tagged_campaign,
    coalesce(urls.has_paid_click, false) as has_paid_click,
    coalesce({{ (['events.referrer'] + tag_columns('source', 'medium', 'campaign')) | join(', ') }}) is not null
    or coalesce(contains(events.page, '='), false) as may_name_origin,
    events.country,
    events.region,
    events.city,
    events.device,
    events.browser,
    events.os,
    events.language,
    events.user_agent,
    events.order_id,
    events.experience_id,
    events.variant
{{ and_sent_columns('events', renamed_from='events', apart_from=event_links()) }}
from events
left join urls on events.page = urls.url
{{ join_label('labels', 'events.name') }}
{%- if is_in_use('goals') %}
    left join {{ source('collection', 'goals') }} as goals on {{ name }} = goals.name
{%- endif %}
{{ join_rates('event_money', currency, local_date('events.occurred_at')) }}
