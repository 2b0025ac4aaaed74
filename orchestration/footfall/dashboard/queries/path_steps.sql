-- The one read of the paths. It keeps their measures, so their metrics apply to these rows too.
select
    depth,
    path[-2] as previous_page,
    path[-1] as page,
    sum(visits)::bigint as visits,
    sum(exits)::bigint as exits,
    sum(engagement_value)::bigint as engagement_value,
    sum(exit_value)::bigint as exit_value,
    sum(duration_seconds) as duration_seconds
from paths_daily
where {condition} and depth <= {depth}
group by all
