{{ config(materialized='working_table') }}

-- An unfinished month would make every customer look as if they were shrinking, so only whole ones enter a trend.
with months as (
    select
        (first_whole_month + to_months(month_number))::date as pricing_month,
        month_number,
        month_number - (l12m_months - ytd_months) as ytd_month_number,
        (month_number >= 0 and month_number < l12m_months)::tinyint as is_in_l12m,
        (ytd_month_number >= 0 and ytd_month_number < ytd_months)::tinyint as is_in_ytd,
        (is_in_l12m * (2 * month_number - l12m_months + 1))::tinyint as l12m_offset,
        (is_in_ytd * (2 * ytd_month_number - ytd_months + 1))::tinyint as ytd_offset
    from {{ ref('insights_window') }}
    cross join unnest(range(-1, 13)::integer[]) as numbers (month_number)
)

select
    customer_id,
    product_id,
    {{ monthly_sums() }}
from {{ ref('customer_product_monthly') }}
inner join months using (pricing_month)
group by customer_id, product_id
