select
    health_class as health,
    count(*) as customers,
    round(sum(revenue))::bigint as revenue,
    round(sum(pricing_opportunity + upsell_opportunity + cross_sell_opportunity))::bigint as opportunity
from customer_insights
group by health
order by health = 'Too little history', max(health_score) desc
