{{ config(materialized='working_view') }}

select
    pairs.*,
    customers.{{ quoted(setting('insights.segment', '')) }} as segment,
    pairs.product_id is not null and pairs.quantity > 0 and pairs.revenue > 0 as is_bought
from {{ ref('int_customer_products') }} as pairs
inner join {{ ref('dim_customers') }} as customers on pairs.customer_id = customers.customer_id
