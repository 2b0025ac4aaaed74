{{ config(meta={'dagster': {'ref': {'name': 'customer_product_monthly'}}}) }}

with lines as (
    select * from {{ ref('int_sales_days') }}
    where
        left_out_reason is null
        and order_date >= (select start_date from {{ ref('insights_window') }})
        and order_date < (select end_date from {{ ref('insights_window') }})
)

{{ differing_totals(
    ref('customer_product_monthly'), ref('customer_product_monthly'), 'lines', ['revenue', 'margin', 'quantity', 'line_count']
) }}
