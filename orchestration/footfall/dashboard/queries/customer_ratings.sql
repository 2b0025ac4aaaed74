-- Every customer of all history, with what is known of them as of the window's last day.
select
    customer_id,
    coalesce(customers.customer_name, customer_id) as name,
    customers.customer_name,
    customers.customer_group,
    insights.* exclude (customer_id, customer_name, customer_group, revenue, margin, margin_share, costed_share, quantity),
    insights.revenue as window_revenue,
    if(insights.health_class = {unrated}, null, insights.health_score) as health_rank,
    outlook.status,
    outlook.purchase_days,
    outlook.first_purchase_date,
    outlook.last_purchase_date,
    outlook.silent_days,
    outlook.usual_gap_days,
    outlook.yearly_revenue,
    outlook.revenue_at_risk,
    outlook.expected_orders_90d,
    outlook.expected_revenue_90d,
    outlook.expected_revenue_12m,
    outlook.expected_margin_12m,
    outlook.costed_share as expected_costed_share
from (select customer_id, customer_name, customer_group from dim_customers) as customers
left join customer_insights as insights using (customer_id)
left join customer_value as outlook using (customer_id)
