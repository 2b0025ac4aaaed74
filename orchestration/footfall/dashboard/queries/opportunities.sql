select
    opportunities.*,
    customers.customer_name,
    coalesce(customers.customer_name, customer_id) as name,
    coalesce(products.product_name, product_id) as product_name
from (from customer_opportunities as sales where {condition} {cut}) as opportunities
left join (select customer_id, customer_name from dim_customers) as customers using (customer_id)
left join (select product_id, product_name from product_insights) as products using (product_id)
order by opportunity desc, customer_id, product_id, kind
