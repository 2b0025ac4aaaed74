with totals as materialized (
    select
        slices.customer_id,
        {{ each_column(line_measures(), 'sum(slices.$)') }}
    from {{ ref('int_customer_slices') }} as slices
    cross join {{ ref('insights_window') }} as bounds
    where slices.slice_date >= bounds.start_date and slices.slice_date < bounds.end_date
    group by slices.customer_id
),

waterfall as (
    {{ price_waterfall('totals') }}
)

select * from waterfall
