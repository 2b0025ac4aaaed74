-- Rows like those of marketing_daily, from the visits that meet a filter. Visits have no model, and there is no spend.
with sessions as not materialized (
    select session_id, session_date, channel, coalesce(campaign, '(none)') as campaign {keys}
    from fct_sessions
    where {matching}
),

figures as (
    select {session_day} as marketing_date, channel, campaign, count(*) as visits {key_names}
    from sessions
    where {dates} and {names}
    group by all
    union all by name
    select
        {order_day} as marketing_date,
        touches.model,
        touches.channel,
        touches.campaign,
        sum(weight * orders) as orders,
        sum(weight * revenue) as revenue,
        sum(weight * margin) as margin,
        sum(weight * revenue_with_margin) as revenue_with_margin,
        sum(weight * if(is_new_customer, orders, 0)) as new_customers
        {key_names}
    from ({touches}) as touches
    group by all
),

spellings as (
    select distinct channel, campaign from marketing_daily
    where {marketing_dates}
)

select
    figures.* replace (
        coalesce(spellings.channel, figures.channel) as channel,
        coalesce(spellings.campaign, figures.campaign) as campaign
    )
from figures
left join spellings
    on lower(figures.channel) = lower(spellings.channel) and lower(figures.campaign) = lower(spellings.campaign)
