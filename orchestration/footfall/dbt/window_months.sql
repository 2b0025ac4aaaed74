select strftime(days.pricing_month, '%Y-%m'), sum(days.line_count)::bigint, sum(days.checksum)
from {int_sales_days} as days, {insights_window} as bounds
where days.left_out_reason is null and days.order_date >= bounds.start_date and days.order_date < bounds.end_date
group by all
