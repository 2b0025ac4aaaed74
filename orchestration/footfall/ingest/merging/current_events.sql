-- An event is dropped when a copy from the same visitor lies in the 24 hours before it, whether or not that copy is kept.
select {columns}
from {versions}
where event_id is not null
qualify coalesce(
    epoch_us(occurred_at)
    - lag(epoch_us(occurred_at)) over (partition by visitor_id, event_id order by occurred_at, {content}, _row_id)
    > 86400000000,
    true
)

union all

-- Without an id, the highest count in any one file is kept.
select {columns}
from (
    select *, row_number() over (partition by _source, {content}, _row_id >> 32 order by _row_id) as _copy
    from {versions}
    where event_id is null
)
qualify row_number() over (partition by _source, {content}, _copy order by _row_id) = 1
