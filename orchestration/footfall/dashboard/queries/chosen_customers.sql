select customer_id
from (select customer_id, customer_name, customer_group from dim_customers)
left join (select customer_id, health_class, revenue_class from customer_insights) using (customer_id)
where {condition}
