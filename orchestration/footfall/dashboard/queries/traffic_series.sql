-- Each day is paired with the one a period earlier, so both lines have intervals of the same lengths.
with calendar as (
    select
        date '{start}' + n::integer as day,
        greatest(date_trunc('{grain}', day)::date, date '{start}') as start_date
    from range({days}) as numbers (n)
),

now as (
    select start_date, max(day) + 1 as end_date, ({expression})::double as now
    from calendar
    left join (from {table} where {now}) on session_date = day
    group by start_date
),

before as (
    select start_date, ({expression})::double as before
    from calendar
    left join (from {table} where {before}) on session_date = day - {days}
    group by start_date
)

select start_date, end_date, now, before
from now
inner join before using (start_date)
order by start_date
