{{ config(meta={'dagster': {'ref': {'name': 'customer_insights'}}}) }}

-- Each table gives a customer the same revenue for the window, and each waterfall steps down to its last total.
with revenues as (
    select
        customer_id,
        revenue
    from {{ ref('customer_insights') }}
    union all
    select
        customer_id,
        revenue
    from {{ ref('customer_periods') }}
    where period = 'L12M' and is_active
    union all
    select
        customer_id,
        sum(revenue) as revenue
    from {{ ref('customer_monthly') }}
    group by customer_id
    union all
    select
        customer_id,
        amount as revenue
    from {{ ref('customer_waterfall') }}
    where step = 'Invoice price'
)

select customer_id
from revenues
where {{ is_up_to_date(ref('customer_insights')) }}
group by customer_id
having count(*) <> 4 or min(revenue) <> max(revenue)
union all
select customer_id
from {{ ref('customer_waterfall') }}
group by customer_id
having sum(if(position = 1 or not is_total, amount, 0)) <> arg_max(amount, position)
