select distance + 1 as depth, previous_page, coalesce(viewed_page, '(none)') as page, 1 as visits, is_last::integer as exits
from ({views})
where is_view and {near}
