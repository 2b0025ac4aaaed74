-- A null page stands for all those that are not among their step's busiest.
-- Only the steps from a busy page are read. Whoever else arrives has come from the others.
with from_busy as (
    select depth, previous_page, page, sum(visits) as visits, sum(exits) as exits
    from ({steps})
    group by all
),

from_busiest as materialized (
    from from_busy where (depth - 1, previous_page) in (select (depth, page) from busiest)
),

parts as (
    select depth, previous_page, page, visits, exits from from_busiest
    union all
    select depth, null, page, visits, exits from arrivals
    union all
    select depth, null, page, -visits, -exits from from_busiest
)

select depth, previous_page, busiest.page, sum(visits)::bigint as visits, sum(exits)::bigint as exits
from parts
left join busiest using (depth, page)
group by all
having sum(parts.visits) > 0
order by all
