-- Every view counts, at any depth. The columns are those of paths_daily, so its metrics apply.
with steps as (
    select
        page,
        if(is_view, events, 0) as visits,
        if(is_view and {is_end}, events, 0) as exits,
        if(is_view, value, 0) as engagement_value,
        if(is_view and {is_end}, value, 0) as exit_value,
        seconds as duration_seconds
    from totals
    where {onward} >= 0
)

select page, {measures}
from steps
group by page
having sum(steps.exits) > 0
