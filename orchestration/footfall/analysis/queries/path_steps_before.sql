-- Backwards, a step leads from a view's page to the page before it, and a path ends with the visit's first view.
select 2 - distance as depth, viewed_page as previous_page, views.previous_page as page, 1 as visits,
    (view_number = 2)::integer as exits
from ({views}) as views
where is_view and view_number > 1
