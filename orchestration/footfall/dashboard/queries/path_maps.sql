select map, max(depth) as depth
from paths_daily
group by map
order by map <> {default}, map
