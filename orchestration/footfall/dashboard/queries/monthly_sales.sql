-- The last row is the total. It is there even when no month is.
select pricing_month, {measures}
from ({now})
group by rollup (pricing_month)
order by pricing_month nulls last
