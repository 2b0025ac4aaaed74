select
    campaign,
    round(sum(spend))::bigint as spend,
    round(sum(revenue))::bigint as revenue,
    round(sum(margin) - sum(spend))::bigint as margin_after_spend
from marketing_daily
where model = 'last_non_direct' and marketing_date > (select max(marketing_date) - 90 from marketing_daily)
group by campaign
having sum(marketing_daily.spend) > 0
order by margin_after_spend desc, campaign
