-- Empty rows, totals and repeated headers are not data, so they are not rejects either.
with problems as (
    select
        typed._row_id,
        typed._source,
        typed._problem as reason,
        {lacks_a_time} as lacks_a_time,
        raw.{faulty_line} as faulty_line,
        [{cells}] as cells
    from ({typed}) as typed
    inner join ({raw}) as raw on typed._row_id = raw._row_id
    where typed._problem <> {no_data}
),

described as (
    select
        *,
        coalesce(
            regexp_extract(faulty_line, '^[\s,;|"]*([^,;\t|"]*)', 1), cells.filter(lambda cell: cell is not null)[1]
        ) as opening
    from problems
)

select
    _row_id,
    _source,
    reason,
    coalesce(faulty_line, to_json(map({headings}, cells))::varchar) as content
from described
where
    opening is not null
    and not (lacks_a_time and regexp_matches(opening, {totals_label}))
    and cells is distinct from {headings}
