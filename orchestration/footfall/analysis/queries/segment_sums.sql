-- One pass for all dimensions.
with addends as (
    select coalesce({x}, 0)::double as _x, coalesce({y}, 0)::double as _y {values}
    from ({rows})
    where {where}
)

select
    case when false then null {suspect} else {whole} end as suspect,
    coalesce({keys} '') as value,
    {sums} as sums
from addends
group by grouping sets (() {sets})
