select
    cohort_week,
    weeks_since,
    first_channel,
    count(*) as active,
    weeks_since < complete_weeks as is_complete,
    complete_weeks
from {{ ref('int_visitor_weeks') }}
group by all
