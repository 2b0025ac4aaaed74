select
    distance + 1 as depth,
    if(distance > 0, previous_page, null) as previous_page,
    page,
    views as visits,
    if(is_last, views, 0) as exits
from views
where distance >= 0 and distance < {depth}
