-- Backwards, a step leads from a view's page to the page before it, and a path ends with the visit's first view.
select 1 as depth, null::varchar as previous_page, page, 1 as visits, (view_number = 1)::integer as exits
from ({views})
where is_view and distance = 0
union all
select 2 - distance, page, previous_page, 1, (view_number = 2)::integer
from ({views})
where is_view and distance <= 0 and 2 - distance <= {depth} and view_number > 1
