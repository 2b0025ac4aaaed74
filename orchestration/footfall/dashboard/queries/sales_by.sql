with later as (
    select {key}, {measures}, sum(quantity) as quantity, true as has_sales
    from ({now})
    group by {key}
),

earlier as (
    select {key}, sum(revenue) as revenue_before
    from ({earlier})
    group by {key}
)

select
    coalesce(later.{key}, earlier.{key}) as {key},
    coalesce(later.revenue, 0) as revenue,
    earlier.revenue_before,
    (coalesce(later.revenue, 0) - earlier.revenue_before) / nullif(abs(earlier.revenue_before), 0) as revenue_change,
    later.margin,
    later.margin_share,
    later.costed_share,
    coalesce(later.quantity, 0) as quantity,
    coalesce(later.has_sales, false) as has_sales
from later
full join earlier on later.{key} is not distinct from earlier.{key}
