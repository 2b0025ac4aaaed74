{{ config(materialized='by_month', schema='internal') }}

select
    order_date,
    _left_out_reason as left_out_reason,
    _unknown_status as unknown_status,
    _source as source,
    _source_currency as source_currency,
    sum(line_count)::bigint as line_count,
    sum(_source_revenue) as source_revenue,
    {{ each_column(['revenue', 'margin', 'quantity', 'revenue_with_margin'], 'sum($)') }},
    sum(_checksum)::decimal(38, 0) as checksum,
    {{ part_counts() }},
    pricing_month
from {{ ref('int_order_parts') }}
group by all
