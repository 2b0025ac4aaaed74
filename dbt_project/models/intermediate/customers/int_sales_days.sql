{{ config(materialized='by_month', schema='internal') }}

select
    _order_date as order_date,
    _left_out_reason as left_out_reason,
    _unknown_status as unknown_status,
    _source as source,
    _source_currency as source_currency,
    line_count,
    _source_revenue as source_revenue,
    revenue,
    margin,
    quantity,
    _checksum as checksum,
    pricing_month
from {{ ref('int_line_sums') }}
where _is_day
