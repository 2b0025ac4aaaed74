select
    * exclude (first_entered_at, last_entered_at),
    max(if(is_baseline, mean, null)) over of_metric as baseline_mean,
    max(if(is_baseline, people, null)) over of_metric as baseline_people
from experiment_results
where experience_id = {experience_id}
window of_metric as (partition by metric)
order by
    count(*) filter (verdict in ('better', 'worse')) over of_metric = 0,
    metric not in ('orders', 'revenue'),
    sum(converted) over of_metric desc,
    metric,
    not is_baseline,
    variant
