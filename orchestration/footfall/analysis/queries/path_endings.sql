-- Every view counts, at any depth. The columns are those of paths_daily, so its metrics apply.
with totals as (
    select page, is_view, {is_end} as is_end, count(*) as events, sum(engagement_value) as value, sum(seconds) as seconds
    from ({views})
    where {side}
    group by all
),

steps as (
    select
        page,
        if(is_view, events, 0) as visits,
        if(is_view and is_end, events, 0) as exits,
        if(is_view, value, 0) as engagement_value,
        if(is_view and is_end, value, 0) as exit_value,
        seconds as duration_seconds
    from totals
)

select page, {measures}
from steps
group by page
having sum(steps.exits) > 0
