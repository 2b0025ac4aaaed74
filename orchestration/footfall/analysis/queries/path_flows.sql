-- A null page stands for all those that are not among their step's busiest.
-- Only the steps from a busy page are read. Whoever else arrives has come from the others.
with from_busy as (
    select depth, coalesce(previous_page, '(none)') as previous_page, page, sum(visits) as visits, sum(exits) as exits
    from ({steps})
    -- This lets a few other pages through. Unlike `in`, it is tested once for each page of a file.
    where contains({pages}, previous_page) {or_none}
    group by all
),

from_busiest as materialized (
    from from_busy where (depth - 1, previous_page) in (select (depth, page) from busiest where depth < {depth})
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
