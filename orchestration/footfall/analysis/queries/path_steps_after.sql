select distance + 1 as depth, previous_page, page, 1 as visits, is_last::integer as exits
from ({views})
where is_view
