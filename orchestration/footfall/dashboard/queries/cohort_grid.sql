-- The tables have no row for a period in which nobody came back, so each cohort is given all its periods first.
with sizes as (
    select cohort, first_channel, complete_periods, active as people from cells where period = 0
),

grid as (
    select
        cohort,
        first_channel,
        period,
        sizes.people,
        period < sizes.complete_periods as is_complete,
        cells.active is not null as has_begun,
        {amount} as amount
    from sizes
    cross join range({periods}) as periods (period)
    left join cells using (cohort, first_channel, period)
    where period <= sizes.complete_periods
    window so_far as (partition by cohort, first_channel order by period)
)

select
    {label} as label,
    period,
    sum(people)::bigint as people,
    sum(people) filter ({counted})::bigint as counted_people,
    sum(amount) filter ({counted})::double as total,
    total / nullif(counted_people, 0) as value,
    bool_and(is_complete) filter ({counted}) as is_complete
from grid
group by all
having bool_or(is_complete or has_begun)
order by label desc, period
