with means as (
    select
        *,
        total / nullif(people, 0) as mean,
        max(if(is_baseline, mean, null)) over (partition by experience_id, metric) as baseline_mean
    from {{ ref('int_experiment_totals') }}
)

select
    experience_id,
    coalesce(definitions.name, experience_id) as experience_name,
    definitions.status,
    metric,
    variant,
    means.is_baseline,
    means.people,
    means.converted,
    means.mean,
    if(not means.is_baseline and means.baseline_mean > 0, means.mean / means.baseline_mean - 1, null) as lift,
    tests.lift_low,
    tests.lift_high,
    tests.p_value,
    tests.verdict,
    means.planned_share,
    tests.split_p_value,
    means.people_left_out,
    means.first_entered_at,
    means.last_entered_at
from means
inner join {{ ref('int_experiment_statistics') }} as tests using (experience_id, metric, variant)
left join {{ source('collection', 'experience_definitions') }} as definitions using (experience_id)
