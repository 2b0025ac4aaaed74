select
    sum(revenue_year_before) as revenue_before,
    sum(price_effect) as price_effect,
    sum(volume_effect) as volume_effect,
    sum(mix_effect) as mix_effect,
    sum(new_revenue) as new_revenue,
    sum(lost_revenue) as lost_revenue,
    sum(revenue) as revenue,
    coalesce(sum(new_revenue) filter (revenue_year_before = 0), 0) as from_new_customers,
    coalesce(-sum(lost_revenue) filter (revenue = 0), 0) as from_lost_customers
from bridges
where {condition}
