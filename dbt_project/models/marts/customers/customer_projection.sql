-- The least-squares line through the whole months, continued. Too little history gives a level one.
with lines as (
    select
        sums.customer_id,
        (bounds.first_whole_month + to_months(bounds.l12m_months - 1 + steps.months_ahead))::date as pricing_month,
        if(
            bit_count(sums.months_with_sales) < {{ setting('insights.min_active_months') }},
            0,
            (3 * (bounds.l12m_months - 1) + 6 * steps.months_ahead) / (bounds.l12m_months ** 2 - 1)
        ) as reach,
        {{ each_column(
            ['revenue', 'margin', 'quantity'],
            '(sums.$_l12m_sum::double + reach * sums.$_l12m_moment::double) / bounds.l12m_months'
        ) }}
    from {{ ref('int_customer_sums') }} as sums
    cross join {{ ref('insights_window') }} as bounds
    cross join unnest([1, 2, 3]) as steps (months_ahead)
)

select
    customer_id,
    pricing_month,
    greatest(revenue, 0)::decimal(18, 4) as revenue,
    (margin * (revenue > 0)::integer)::decimal(18, 4) as margin,
    greatest(quantity, 0)::decimal(18, 4) as quantity
from lines
