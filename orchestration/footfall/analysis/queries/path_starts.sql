select path[1] as page
from paths_daily
where {condition} and depth = 1
group by page
order by sum(visits) desc, page
limit {most}
