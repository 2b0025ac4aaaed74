select
    dimension_key as channel,
    sum(visits)::bigint as visits,
    round(100 * sum(bounces) / sum(visits), 1) as bounce_percent,
    sum(conversions)::bigint as conversions,
    round(sum(engagement_value) / sum(visits), 1) as value_per_visit
from traffic_daily
where dimension = 'channel' and session_date > (select max(session_date) - 28 from traffic_daily)
group by channel
order by visits desc, channel
