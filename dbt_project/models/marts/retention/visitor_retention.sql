select
    cohort_week,
    weeks_since,
    first_channel,
    count(*) as active,
    weeks_since < complete_weeks as is_complete,
    complete_weeks
from (
    select
        *,
        unnest(active_weeks) as weeks_since
    from {{ ref('int_visitor_cohorts') }}
)
group by all
