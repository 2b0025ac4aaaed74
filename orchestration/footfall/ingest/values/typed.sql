select {columns}, _row_id, {source} as _source, _sent, case {checks} end as _problem
from (
    select *, {values}
    from (select _row_id, _fault, {sent} as _sent, {given} from ({raw}) where {chosen})
)
