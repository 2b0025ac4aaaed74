select depth, path[-2] as previous_page, path[-1] as page, visits, exits
from paths_daily
where {condition} and depth <= {depth}
