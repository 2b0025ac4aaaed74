select {onward} + 1 as depth, page, events as visits, if({is_end}, events, 0) as exits
from totals
where is_view and depth between 1 and {depth}
