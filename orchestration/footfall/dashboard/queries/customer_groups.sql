with groups as (
    select coalesce(customer_group, '{none}') as name, count(*) as customers
    from dim_customers
    group by all
)

select name
from groups
order by list_contains(cast({wanted} as varchar[]), name) desc, customers desc, name
limit {most}
