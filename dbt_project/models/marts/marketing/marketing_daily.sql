{%- set amounts = ['orders', 'revenue', 'revenue_with_margin', 'new_customers'] %}
{%- set keys = ['marketing_date', 'model', 'channel', 'campaign'] %}
{%- set spelled -%}
    coalesce(channels.spelling, figures.channel) as channel,
    coalesce(campaigns.spelling, figures.campaign) as campaign
{%- endset %}
{%- set join_spellings -%}
    left join channels on figures.channel = channels.name
    left join campaigns on figures.campaign = campaigns.name
{%- endset %}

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

unspelled_effort as (
    select * from visits
    union all by name
    select
        spend_date as marketing_date,
        channel,
        campaign,
        spend
    from spent
),

effort as (
    select
        figures.marketing_date,
        {{ spelled }},
        sum(figures.visits)::bigint as visits,
        sum(figures.spend) as spend
    from unspelled_effort as figures
    {{ join_spellings }}
    group by all
),

-- Visits and spend are the same under every model.
efforts as (
    select
        *,
        unnest({{ text_list(attribution_models()) }}) as model
    from effort
),

sold as (
    select
        figures.order_date as marketing_date,
        figures.model,
        {{ spelled }},
        {{ each_column(amounts + ['margin'], exact_sum('figures.$')) }}
    from {{ ref('attribution_daily') }} as figures
    {{ join_spellings }}
    group by all
)

select
    {{ each_column(keys, 'coalesce(efforts.$, sold.$)') }},
    {{ each_column(['visits', 'spend'], 'coalesce(efforts.$, 0)') }},
    {{ each_column(amounts[:2], 'coalesce(sold.$, 0)') }},
    -- Where nothing was sold the margin is 0, unless no sale has a cost: a sum of those zeros would pass for a margin.
    if(
        sold.revenue is null,
        (select if(count(*) > 0 and count(margin) = 0, null, 0) from {{ ref('attribution_daily') }}),
        sold.margin
    ) as margin,
    {{ each_column(amounts[2:], 'coalesce(sold.$, 0)') }}
from efforts
full join sold
    on
        {%- for key in keys %}
            {{ 'and' if not loop.first }} efforts.{{ key }} is not distinct from sold.{{ key }}
        {%- endfor %}
