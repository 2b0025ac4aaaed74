with cells as (
    select position, tidy(cell) as cell
    from (select unnest(cells) as cell, generate_subscripts(cells, 1) as position from (select [{cells}] as cells from ({rows})))
)

select
    position,
    avg((coalesce(plain_number(cell, false), plain_number(cell, true)) is not null)::integer) >= {most},
    avg((plausible(coalesce(text_instant(cell, true), text_instant(cell, false))) is not null)::integer) >= {most},
    avg(regexp_full_match(cell, '(?i)\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?')::integer) >= {most},
    mode(cell order by cell)
from cells
where cell not in {no_value}
group by position
