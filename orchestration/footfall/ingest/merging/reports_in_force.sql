from {versions} where {is_reported} is not true
union all
select * replace (coalesce(min(ordered_at) filter ({is_sale}) over own, ordered_at) as ordered_at)
from {versions}
where {is_reported}
window own as (partition by order_id)
qualify coalesce({report} >= max({report}) filter ({is_whole}) over own, true)
