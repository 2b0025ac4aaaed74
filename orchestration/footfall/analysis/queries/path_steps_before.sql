-- Backwards, a step leads from a view's page to the page before it, and a path ends with the visit's first view.
select 1 as depth, null::varchar as previous_page, page, views as visits, if(view_number = 1, views, 0) as exits
from views
where distance = 0
union all
select 2 - distance, page, previous_page, views, if(view_number = 2, views, 0)
from views
where distance <= 0 and 2 - distance <= {depth} and view_number > 1
