with steps as not materialized (
{steps}
),

-- A null page stands for all those that are not among their step's busiest.
busiest as (
    select depth, page
    from steps
    group by depth, page
    qualify row_number() over (partition by depth order by sum(visits) desc, page) <= {branches}
)

select
    steps.depth,
    origins.page as previous_page,
    targets.page,
    sum(steps.visits)::bigint as visits,
    sum(steps.exits)::bigint as exits
from steps
left join busiest as origins on steps.depth - 1 = origins.depth and steps.previous_page = origins.page
left join busiest as targets on steps.depth = targets.depth and steps.page = targets.page
group by all
order by all
