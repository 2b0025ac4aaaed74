select depth, path[-2] as previous_page, path[-1] as page, sum(visits)::bigint as visits, sum(exits)::bigint as exits
from paths_daily
where {condition} and depth <= {depth}
group by all
