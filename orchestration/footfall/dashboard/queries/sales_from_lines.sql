select
    {keys},
    date_trunc('month', order_date)::date as pricing_month,
    sum(revenue) as revenue,
    sum(margin) as margin,
    sum(quantity) as quantity,
    count(*) as line_count,
    sum(if(margin is null, null, revenue)) as revenue_with_margin
from ({lines})
group by all
