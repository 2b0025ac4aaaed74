select
    exists (from main_internal.int_sales_days where left_out_reason is null and margin is not null) as has_costs,
    exists (from dim_customers where customer_name <> customer_id) as has_customer_names,
    exists (from product_insights where product_name <> product_id) as has_product_names
