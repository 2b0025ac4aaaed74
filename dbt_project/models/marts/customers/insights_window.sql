with sales as (
    select
        -- A line that is dated years ahead must not carry the window away from the real sales.
        max(order_date) filter (order_date <= date '{{ fact("today") }}') as newest_sale_date,
        min(order_date) filter (order_date > date '{{ fact("today") }}') as next_sale_date
    from {{ ref('int_sales_days') }}
    where left_out_reason is null
),

days as (
    select
        order_date,
        order_date - lag(order_date) over (order by order_date) as days_since_sale,
        (sum(sum(line_count)) over (order by order_date) - sum(line_count)) / sum(sum(line_count)) over ()
            as share_before
    from {{ ref('int_sales_days') }}
    where left_out_reason is null
    group by order_date
),

-- A few lines with a mistyped year, long before all others, do not make the time between them loaded history.
history as (
    select max(order_date) as history_start_date
    from days
    where
        days_since_sale is null
        or (
            days_since_sale > {{ setting('insights.history_gap_days') }}
            and share_before < {{ setting('insights.stray_sales_share') }}
        )
),

month_starts as (
    select
        min(days.order_date) as first_sale_date,
        history.history_start_date
    from days
    inner join history on days.order_date >= history.history_start_date
    group by history.history_start_date, {{ month_of('days.order_date') }}
),

-- A history that starts on the 15th lacks half a month if sales come daily, and nothing if they come on each 15th.
whole_history as (
    select
        coalesce(median(day(first_sale_date)) filter (first_sale_date > history_start_date), 1) as usual_first_day,
        day(min(first_sale_date)) > usual_first_day + {{ setting('insights.history_grace_days') }} as starts_late,
        {{ month_of('min(first_sale_date) + to_months(starts_late::integer)') }} as first_month
    from month_starts
),

bounds as (
    select
        coalesce({{ text(fact('pinned_as_of')) }}::date, newest_sale_date) as as_of_date,
        as_of_date + 1 as end_date,
        (end_date - interval 12 month)::date as start_date,
        {{ month_of('end_date') }} as after_whole_months,
        {{ month_of('start_date - 1 + interval 1 month') }} as first_in_window,
        -- The months before the history were not loaded. Taken for zeros, they would look like growth.
        if(first_month > first_in_window, least(first_month, after_whole_months), first_in_window) as first_whole_month,
        next_sale_date
    from sales
    cross join whole_history
)

select
    as_of_date,
    start_date,
    end_date,
    {{ fact('pinned_as_of') is not none }} as is_pinned,
    first_whole_month,
    date_diff('month', first_whole_month, after_whole_months)::integer as l12m_months,
    least(date_diff('month', date_trunc('year', as_of_date), after_whole_months), l12m_months)::integer as ytd_months,
    {{ text(fact('sales_money.report')) }} as currency,
    next_sale_date,
    history_start_date,
    history_start_date - {{ setting('insights.history_grace_days') }} as comparable_from
from bounds
cross join history
