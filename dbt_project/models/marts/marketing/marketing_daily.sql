{%- set summed = 'coalesce(' ~ exact_sum('figures.$') ~ ', 0)' %}

with visits as (
    select
        session_date as marketing_date,
        channel,
        coalesce(campaign, '(none)') as campaign,
        count(*) as visits
    from {{ ref('session_people') }}
    group by all
),

spent as (
    select * from {{ ref('fct_ad_spend') }}
    where spend is not null
),

{% for name in ['channel', 'campaign'] %}
    {{ name }}s as (
        {{ shared_spellings(name, 'visits', 'spent') }}
    ),
{% endfor %}

-- Visits and spend are the same under every model.
effort as (
    select * from visits
    union all by name
    select
        spend_date as marketing_date,
        channel,
        campaign,
        spend
    from spent
),

figures as (
    select
        *,
        unnest({{ text_list(attribution_models()) }}) as model
    from effort
    union all by name
    select
        * exclude (order_date),
        order_date as marketing_date
    from {{ ref('attribution_daily') }}
)

select
    figures.marketing_date,
    figures.model,
    coalesce(channels.spelling, figures.channel) as channel,
    coalesce(campaigns.spelling, figures.campaign) as campaign,
    coalesce(sum(figures.visits), 0)::bigint as visits,
    coalesce(sum(figures.spend), 0) as spend,
    {{ each_column(['orders', 'revenue'], summed) }},
    -- Where nothing was sold the margin is 0, unless no sale has a cost: a sum of those zeros would pass for a margin.
    if(
        count(figures.revenue) = 0,
        (select if(count(*) > 0 and count(margin) = 0, null, 0) from {{ ref('attribution_daily') }}),
        {{ exact_sum('figures.margin') }}
    ) as margin,
    {{ each_column(['revenue_with_margin', 'new_customers'], summed) }}
from figures
left join channels on figures.channel = channels.name
left join campaigns on figures.campaign = campaigns.name
group by all
