with now as (
    select dimension_key, {measures}
    from traffic_daily
    where {now} and contains(lower(dimension_key), lower({find}))
    group by dimension_key
),

before as (
    select dimension_key, {visits} as visits
    from traffic_daily
    where {before}
    group by dimension_key
)

select now.*, now.visits / before.visits - 1 as change
from now
left join before using (dimension_key)
