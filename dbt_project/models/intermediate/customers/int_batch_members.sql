{{ config(materialized='working_view', meta={'role': 'batch_members', 'member_column': 'customer_id'}) }}

with customers as (
    select
        customer_id,
        sum(if(
            _is_counted and pricing_month >= date_trunc('month', start_date) and pricing_month < end_date, line_count, 0
        )) as line_count
    from {{ ref('int_customer_months') }}
    cross join {{ ref('insights_window') }}
    group by customer_id
)

select
    attributes.{{ quoted(setting('insights.batch_by', 'customer_id')) }}::varchar as batch_value,
    customers.customer_id,
    customers.line_count::bigint as line_count
from customers
left join {{ ref('dim_customers') }} as attributes on customers.customer_id = attributes.customer_id
