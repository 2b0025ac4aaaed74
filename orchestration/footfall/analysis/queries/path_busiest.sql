select depth, page
from arrivals
qualify row_number() over (partition by depth order by visits desc, page) <= {branches}
