{{ config(meta={'dagster': {'ref': {'name': 'fct_order_items'}}}) }}

with collected as (
    select count(*) as line_count from {{ source('collection', 'order_items') }}
    union all
    select count(*) from {{ ref('int_orders_without_lines') }}
),

reported as (
    select count(*) as line_count from {{ ref('fct_order_items') }}
)

{{ differing_totals(ref('fct_order_items'), 'reported', 'collected', ['line_count']) }}
