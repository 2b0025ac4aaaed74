select
    experience_id,
    experience_name,
    status,
    sum(people) filter (metric = 'orders')::bigint as people,
    people_left_out,
    timezone({zone}, first_entered_at)::date as first_date,
    timezone({zone}, last_entered_at)::date as last_date,
    case
        when bool_or(verdict = 'uneven split') then 'uneven split'
        when count(distinct variant) = 1 then 'one variant'
        when bool_or(verdict = 'better') and bool_or(verdict = 'worse') then 'mixed'
        else coalesce(min(verdict) filter (verdict in ('better', 'worse')), 'undecided')
    end as verdict
from experiment_results
group by experience_id, experience_name, status, people_left_out, first_entered_at, last_entered_at
order by last_date desc, experience_id
