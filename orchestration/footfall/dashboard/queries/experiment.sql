select
    * exclude (first_entered_at, last_entered_at),
    max(if(is_baseline, mean, null)) over of_metric as baseline_mean,
    max(if(is_baseline, people, null)) over of_metric as baseline_people,
    count(*) filter (verdict in ('better', 'worse')) over of_metric > 0 as is_metric_decided,
    sum(converted) over of_metric as metric_converted
from experiment_results
where experience_id = {experience_id}
window of_metric as (partition by metric)
-- Metrics with a verdict come first, then the sales, then the goals that most people met.
order by not is_metric_decided, metric not in ('orders', 'revenue'), metric_converted desc, metric, not is_baseline, variant
