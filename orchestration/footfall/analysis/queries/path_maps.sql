select distinct map
from paths_daily
order by map <> {default}, map
