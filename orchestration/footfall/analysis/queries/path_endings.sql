-- Every view counts, at any depth. The columns are those of paths_daily, so its metrics apply.
with steps as (
    select
        page,
        views as visits,
        if({is_end}, views, 0) as exits,
        engagement_value,
        if({is_end}, engagement_value, 0) as exit_value,
        duration_seconds
    from views
    where {side}
)

select page, {measures}
from steps
group by page
having sum(steps.exits) > 0
