-- Products that were last sold before the window have a name, but no row in product_insights.
with names as (
    select product_id, arg_max(product_name, (latest_at, product_name)) as product_name
    from main_internal.int_product_names
    group by product_id
)

select
    product_id,
    coalesce(insights.product_name, records.product_name, names.product_name, product_id) as product_name,
    coalesce(insights.category, records.category) as category,
    insights.product_type,
    insights.revenue_class
from product_insights as insights
full join ({records}) as records using (product_id)
full join names using (product_id)
