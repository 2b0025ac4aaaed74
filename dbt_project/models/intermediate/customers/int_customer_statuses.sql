{{ config(materialized='working_view') }}

{%- set longest_pause = setting('insights.longest_pause_days') %}

with rhythms as (
    select
        *,
        age_days - span_days as silent_days,
        span_days / nullif(purchase_days - 1, 0) as usual_gap_days,
        -- The chance of no purchase for so long, if they came at random at the customer's own rate.
        exp(-silent_days / usual_gap_days) < {{ setting('insights.at_risk_chance') }} as is_overdue
    from {{ ref('int_purchase_histories') }}
    where not is_backtest
),

-- Frequent buyers take holidays, which that chance does not know. Only the few whom it may wrong are read by the day.
gaps as (
    select
        rhythms.customer_id,
        rhythms.silent_days,
        months.pricing_month + days.day_number as purchase_date,
        purchase_date - lag(purchase_date) over (partition by rhythms.customer_id order by purchase_date) as gap_days
    from {{ ref('int_purchase_days') }} as months
    inner join rhythms on months.customer_id = rhythms.customer_id
    cross join unnest(range(31)::integer[]) as days (day_number)
    where
        rhythms.is_overdue and rhythms.silent_days <= {{ longest_pause }}
        and (months.day_bits >> days.day_number) & 1 = 1 and purchase_date <= rhythms.last_purchase_date
),

pausing as (
    select distinct customer_id from gaps
    where gap_days > silent_days
),

-- The least-squares line through each customer's whole months, empty ones included.
lines as (
    select
        sums.customer_id,
        rhythms.last_quarter_revenue,
        bounds.l12m_months as months,
        months * (months ** 2 - 1) / 12 as spread,
        sums.revenue_l12m_sum::double / months as mean,
        sums.revenue_l12m_moment::double / 2 / spread as slope,
        sums.revenue_l12m_squares::double - months * mean ** 2 - spread * slope ** 2 as scatter,
        sqrt(greatest(scatter, 0) / greatest(months - 2, 1) / spread) as slope_error,
        -slope * (months - 1) as loss
    from {{ ref('int_customer_sums') }} as sums
    inner join rhythms on sums.customer_id = rhythms.customer_id
    cross join {{ ref('insights_window') }} as bounds
    where bounds.l12m_months >= 3 and sums.revenue_l12m_sum > 0 and sums.revenue_l12m_moment < 0
),

shrinking as (
    select
        customer_id,
        -- One large early month can take the line below what the customer still buys, or below zero.
        greatest(mean - loss / 2, last_quarter_revenue / 3 + slope, 0) as last_level,
        -- If they stay there, the next year falls this far short of the last.
        round(greatest(1 - last_level / mean, 0), 12) as share_lost
    from lines
    where
        round(loss / (mean + loss / 2), 12) >= {{ setting('insights.shrinking_share') }}
        -- Three or four months often lie near a line by chance. The factor follows Student's t at 5%.
        and -slope > {{ setting('insights.shrinking_standard_errors') }} * greatest(3 / (months - 2), 1) * slope_error
)

select
    rhythms.customer_id,
    rhythms.silent_days,
    rhythms.usual_gap_days,
    case
        when rhythms.last_purchase_date < bounds.start_date then 'Lapsed'
        when rhythms.age_days < {{ setting('insights.new_customer_days') }} then 'New'
        when rhythms.purchase_days = 1 then 'One-time'
        when rhythms.is_overdue and pausing.customer_id is null then 'At risk'
        when shrinking.customer_id is not null then 'Shrinking'
        else 'Active'
    end as status,
    case
        when status in ('Lapsed', 'At risk') then 1
        when status = 'Shrinking' then shrinking.share_lost
        else 0
    end as share_at_risk
from rhythms
cross join {{ ref('insights_window') }} as bounds
left join pausing on rhythms.customer_id = pausing.customer_id
left join shrinking on rhythms.customer_id = shrinking.customer_id
