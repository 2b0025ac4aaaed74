with sides as not materialized (
    select {day} as day, {kind} as kind, hash({columns}) as content, -1 as side from ({now})
    union all
    select {day}, {kind}, hash({columns}), 1 from ({after})
),

-- A sum of hashes clears most days without holding their rows.
days as (
    select day, count_if(side = -1) as rows_now, count_if(side = 1) as rows_after
    from sides
    group by day
    having sum(content::hugeint * side) <> 0
),

changes as (
    select day, kind, sum(side) as gained
    from sides
    semi join days on sides.day is not distinct from days.day
    group by day, kind, content
    having gained <> 0
)

select
    days.day,
    any_value(days.rows_now)::bigint,
    any_value(days.rows_after)::bigint,
    sum(greatest(-changes.gained, 0))::bigint,
    sum(greatest(changes.gained, 0))::bigint,
    string_agg(distinct changes.kind, ', ' order by changes.kind)
from days
inner join changes on days.day is not distinct from changes.day
group by days.day
order by days.day
