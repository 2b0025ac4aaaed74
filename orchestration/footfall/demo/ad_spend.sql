-- What the paid visits cost.
create table ad_spend as
with clicked as (
    select started_at::date as spend_date, origin as channel, campaign, count(*) as visits
    from visits
    where origin in ('paid', 'social')
    group by all
)

select
    spend_date,
    if(channel = 'paid', 'google', 'instagram') as source,
    channel,
    campaign,
    -- Some who click leave before the page has loaded.
    ceil(visits * 1.15)::int as clicks,
    (clicks / click_rate * (0.85 + 0.3 * chance(spend_date, campaign)))::int as impressions,
    round(clicks * click_price * (0.9 + 0.2 * chance(campaign, spend_date)), 2)::decimal(10, 2) as spend,
    'EUR' as currency
from clicked
inner join (
    values
    ('brand-search', 2.1, 0.14), ('garden-wholesale', 2.6, 0.05), ('competitor-names', 4.4, 0.02),
    ('new-season', 2.2, 0.009), ('clearance', 1.9, 0.012)
) as prices (campaign, click_price, click_rate) using (campaign);
