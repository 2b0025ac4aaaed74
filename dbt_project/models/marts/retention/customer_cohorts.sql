select
    cohort_month,
    months_since,
    first_channel,
    sum(active)::bigint as active,
    sum(orders)::bigint as orders,
    sum(revenue) as revenue,
    sum(margin) as margin,
    sum(revenue_with_margin) as revenue_with_margin,
    months_since < complete_months as is_complete,
    complete_months
from {{ ref('int_cohort_months') }}
group by all
