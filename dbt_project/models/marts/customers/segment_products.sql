with segments as (
    select
        segment,
        count(distinct customer_id) as customers
    from {{ ref('int_purchases') }}
    group by segment
),

products as (
    select
        segment,
        product_id,
        count(*) as buyers,
        sum(revenue)::double / sum(quantity)::double as unit_price,
        median(quantity::double) as median_quantity,
        median(revenue::double) as median_revenue
    from {{ ref('int_purchases') }}
    where is_bought
    group by segment, product_id
)

select
    products.segment,
    products.product_id,
    products.buyers,
    products.buyers / segments.customers as buyer_share,
    products.unit_price,
    products.median_quantity,
    products.median_revenue,
    if(
        products.buyers >= {{ setting('insights.cross_sell_share') }} * segments.customers,
        products.median_revenue * buyer_share,
        0
    )::decimal(18, 4) as cross_sell_value
from products
inner join segments on products.segment is not distinct from segments.segment
