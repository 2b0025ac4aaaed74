{{ config(materialized='working_table') }}

with periods as (
    select
        unnest(['MTD', 'QTD', 'YTD', 'L3M', 'L6M', 'L12M']) as period,
        unnest([
            date_trunc('month', as_of_date), date_trunc('quarter', as_of_date), date_trunc('year', as_of_date),
            end_date - interval 3 month, end_date - interval 6 month, start_date
        ])::date as start_date,
        end_date,
        history_start_date,
        comparable_from
    from {{ ref('insights_window') }}
    where as_of_date is not null
)

select
    period,
    start_date,
    end_date,
    (start_date - interval 12 month)::date as start_year_before,
    -- The 28th of February ends a year after the 28th, and the month's last day a year after its last.
    least(greatest(end_date - interval 12 month, end_date - 1 - interval 12 month + interval 1 day), start_date)::date
        as end_year_before,
    start_year_before >= comparable_from and end_year_before > history_start_date as has_year_before
from periods
