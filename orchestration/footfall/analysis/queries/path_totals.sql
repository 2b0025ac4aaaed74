-- The one pass over all events of the chosen visits. Beyond the last step, distances need not be told apart.
select
    page,
    greatest(least(distance, {steps}), -{steps})::tinyint as distance,
    is_view,
    {is_first} as is_first,
    is_last,
    count(*) as events,
    sum(engagement_value)::bigint as value,
    sum(seconds_on_page)::double as seconds
from ({views})
group by all
