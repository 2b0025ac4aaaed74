{{ config(materialized='working_view') }}

-- A month goes by its lines in the window, so moving the window changes only the months at its ends.
select
    days.pricing_month,
    sum(days.line_count)::bigint as line_count,
    sum(days.checksum)::decimal(38, 0) as checksum
from {{ ref('int_sales_days') }} as days
cross join {{ ref('insights_window') }} as bounds
where days.left_out_reason is null and days.order_date >= bounds.start_date and days.order_date < bounds.end_date
group by all
