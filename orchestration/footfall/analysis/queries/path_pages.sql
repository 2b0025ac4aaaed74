select dimension_key as page
from traffic_daily
where {condition} and dimension = 'page'
group by page
order by sum(visits) desc, page
limit {most}
