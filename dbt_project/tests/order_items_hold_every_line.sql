{{ config(meta={'dagster': {'ref': {'name': 'int_sales_days'}}}) }}

with collected as (
    select count(*) as line_count from {{ source('collection', 'order_items') }}
    where refund_basis is null
    union all
    select count(*) from {{ ref('int_refund_lines') }}
    union all
    select count(*) from {{ ref('int_orders_without_lines') }}
),

reported as (
    select coalesce(sum(line_count), 0) as line_count from {{ ref('int_sales_days') }}
)

{{ differing_totals(ref('int_sales_days'), 'reported', 'collected', ['line_count']) }}
