{{ config(materialized='working_view') }}

-- The window's whole months, apart from any before the loaded history, whose zeros would look like growth.
with months as (
    select
        (first_whole_month + to_months(month_number))::date as pricing_month,
        count(*) over () as month_count,
        month_number - avg(month_number) over () as from_middle
    from {{ ref('insights_window') }}
    cross join unnest(range(l12m_months)) as numbers (month_number)
    where first_whole_month + to_months(month_number) >= comparable_from
),

sums as (
    select
        sales.customer_id,
        months.month_count,
        sum(sales.revenue)::double as total,
        sum(sales.revenue * (2 * months.from_middle)::tinyint)::double / 2 as moment,
        sum({{ squared('sales.revenue') }})::double as squares
    from {{ ref('customer_monthly') }} as sales
    inner join months on sales.pricing_month = months.pricing_month
    where months.month_count >= 3
    group by all
),

-- The least-squares line through each customer's months, empty ones included.
lines as (
    select
        customer_id,
        month_count * (month_count ** 2 - 1) / 12 as spread,
        moment / spread as slope,
        sqrt(greatest(squares - total ** 2 / month_count - slope * moment, 0) / (month_count - 2) / spread)
            as slope_error,
        total / month_count as mean,
        -slope * (month_count - 1) as loss
    from sums
    where total > 0 and moment < 0
)

select
    customer_id,
    -- If they stay where the line ends, the next year falls this far short of the last.
    least(round(loss / 2 / mean, 12), 1) as share_at_risk
from lines
where
    round(loss / (mean + loss / 2), 12) >= {{ setting('insights.shrinking_share') }}
    and -slope > {{ setting('insights.shrinking_standard_errors') }} * slope_error
