with totals as (
    select
        customer_id,
        sum(amount) as amount
    from {{ ref('int_opportunities') }}
    group by customer_id
),

over_the_cap as (
    select
        totals.customer_id,
        {{ setting('insights.opportunity_cap') }} * customers.revenue::double / totals.amount::double as scale
    from totals
    inner join {{ ref('int_customer_peers') }} as customers on totals.customer_id = customers.customer_id
    where scale < 1
),

-- All shrink alike. Rounding the running total, and not each amount, makes them add up to the cap exactly.
capped as (
    select
        found.*,
        sum(found.amount) over (partition by found.customer_id order by found.kind, found.product_id) as running,
        (running * over_the_cap.scale)::decimal(18, 4) - ((running - found.amount) * over_the_cap.scale)::decimal(18, 4)
            as opportunity
    from {{ ref('int_opportunities') }} as found
    inner join over_the_cap on found.customer_id = over_the_cap.customer_id
),

opportunities as (
    select * from capped
    union all by name
    select
        *,
        amount as opportunity
    from {{ ref('int_opportunities') }}
    anti join over_the_cap using (customer_id)
)

select
    customer_id,
    product_id,
    kind,
    opportunity::decimal(18, 4) as opportunity,
    amount as uncapped_opportunity,
    own_value,
    benchmark,
    buyers as peers,
    buyer_share
from opportunities
