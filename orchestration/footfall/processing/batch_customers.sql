with customers as (
    select
        customer_id,
        sum(if(
            _is_counted and pricing_month >= date_trunc('month', start_date) and pricing_month < end_date, line_count, 0
        )) as lines
    from {int_customer_months}, {insights_window}
    group by customer_id
)

select attributes.{attribute}::varchar as value, customers.customer_id, customers.lines::bigint
from customers
left join {dim_customers} as attributes on customers.customer_id = attributes.customer_id
order by value nulls last, customers.customer_id nulls last
