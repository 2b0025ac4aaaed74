with classes as (
    select {column}, count(*) as members, coalesce(sum(window_revenue), 0) as revenue, {measures}
    from ({rows})
    where {column} is not null
    group by {column}
)

select *, revenue / nullif(sum(revenue) over (), 0) as revenue_share
from classes
