select
    slices.customer_id,
    {{ month_of('slices.slice_date') }} as pricing_month,
    pricing_month >= bounds.first_whole_month and last_day(pricing_month) < bounds.end_date as is_whole_month,
    sum(slices.revenue)::decimal(18, 4) as revenue,
    sum(slices.margin)::decimal(18, 4) as margin,
    sum(slices.quantity)::decimal(18, 4) as quantity,
    sum(slices.line_count)::bigint as line_count,
    sum(slices.revenue_with_margin)::decimal(18, 4) as revenue_with_margin,
    {{ costed_share('sum(slices.revenue_with_margin)', 'sum(slices.revenue)') }} as costed_share
from {{ ref('int_customer_slices') }} as slices
cross join {{ ref('insights_window') }} as bounds
where slices.slice_date >= bounds.start_date and slices.slice_date < bounds.end_date
group by all
