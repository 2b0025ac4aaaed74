with types as (
    select coalesce(product_type, {none}) as product_type, count(distinct product_id) as products, {measures}
    from ({now})
    left join (select product_id, product_type from product_insights) using (product_id)
    group by all
)

select *, revenue / nullif(sum(revenue) over (), 0) as revenue_share
from types
