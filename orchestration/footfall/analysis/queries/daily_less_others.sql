with parts as (
    select dimension_key, {measures} from traffic_daily where {where}
    union all
    select _value_0, -sum(columns(* exclude (_value_0)))
    from (select _value_0, {measures} from ({others}))
    group by all
)

select dimension_key as {key}, {metrics}
from parts
group by dimension_key
having sum(parts.visits) > 0
