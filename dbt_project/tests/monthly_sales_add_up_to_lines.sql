{{ config(meta={'dagster': {'ref': {'name': 'customer_product_monthly'}}}) }}

with lines as (
    select
        revenue,
        margin,
        quantity,
        1 as line_count
    from {{ ref('fct_order_items') }}
    where
        is_counted
        and order_date >= (select start_date from {{ ref('insights_window') }})
        and order_date < (select end_date from {{ ref('insights_window') }})
)

{{ differing_totals(
    ref('customer_product_monthly'), ref('customer_product_monthly'), 'lines', ['revenue', 'margin', 'quantity', 'line_count']
) }}
