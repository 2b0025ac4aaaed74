with segments as (
    select
        suspect,
        value,
        before.sums as before,
        now.sums as now,
        coalesce(before.sums.rows, 0) + coalesce(now.sums.rows, 0) as size,
        abs(coalesce(now.sums.x, 0) - coalesce(before.sums.x, 0)) as movement
    from before
    full join now using (suspect, value)
)

select suspect, value, before, now
from segments
where suspect = {whole} or (value <> '' and size >= {fewest})
qualify
    row_number() over (partition by suspect order by size desc, value) <= {most}
    or row_number() over (partition by suspect order by movement desc, value) <= {most}
order by suspect, size, value
