{{ config(materialized='by_month', schema='internal', tags=['footfall_insights']) }}

with days as (
    {% call(is_due, month) over_due_months() %}
        select
            order_date,
            left_out_reason,
            source,
            source_currency,
            count(*) as line_count,
            sum(source_revenue) as source_revenue,
            sum(revenue) as revenue,
            sum(margin) as margin,
            sum(quantity) as quantity,
            sum(hash(customer_id, product_id, revenue, margin, quantity))::decimal(38, 0) as checksum
        from {{ ref('fct_order_items') }}
        where {{ is_due }}
        group by all
    {% endcall %}
)

select
    *,
    {{ month_of('order_date') }} as pricing_month
from days
