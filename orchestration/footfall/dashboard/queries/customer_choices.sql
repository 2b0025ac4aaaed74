select
    customer_id,
    coalesce(customers.customer_name, customer_id) as name,
    customers.customer_group,
    customers.last_order_at::date as last_order_date
from (from dim_customers where {condition}) as customers
left join customer_insights as insights using (customer_id)
order by insights.revenue desc nulls last, customers.lifetime_revenue desc, customer_id
limit {most}
