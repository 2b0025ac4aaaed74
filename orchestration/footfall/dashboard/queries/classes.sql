with classes as (
    select {column}, count(*) as members, sum(revenue) as revenue, {measures}
    from ({rows})
    group by {column}
)

select
    *,
    revenue / nullif(sum(revenue) over (), 0) as revenue_share,
    list_position({order}, {column}) as position
from classes
