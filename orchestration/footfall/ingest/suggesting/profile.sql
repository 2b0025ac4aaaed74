-- What each column holds. Reading a value is slow, so a few hundred of each column's are read, weighted by how often they occur.
with cells as (
    select position, tidy(cell) as cell
    from (select unnest(cells) as cell, generate_subscripts(cells, 1) as position from (select [{cells}] as cells from {rows}))
),

counted as (
    select position, cell, count(*) as times
    from cells
    where cell not in {no_value} and cell <> {headings}[position]
    group by position, cell
),

picked as (
    select *, count(*) over (partition by position) as variety, sum(times) over (partition by position) as filled
    from counted
    qualify row_number() over (partition by position order by hash(cell), cell) <= 300
),

judged as (
    select
        *,
        plain_number(rtrim(cell, '% '), false) is not null as fits_point,
        plain_number(rtrim(cell, '% '), true) is not null as fits_comma,
        -- In a short report, the labels of its totals can be a good part of the first column.
        if(regexp_matches(cell, {totals_label}), 0.001, times) as weight,
        plausible(coalesce(text_instant(cell, true), text_instant(cell, false))) is not null as is_time,
        regexp_full_match(cell, '(?i)\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?') as is_clock
    from picked
)

select
    position,
    first(cell order by weight desc, cell) as example,
    coalesce(min(cell) filter (not (fits_point or fits_comma or is_time)), min(cell)) as misfit,
    any_value(filled)::bigint as filled,
    any_value(variety) as variety,
    if(any_value(variety) <= 40, list(cell order by cell), []) as words,
    weighted_avg((fits_point or fits_comma)::integer, weight) >= {most} as is_number,
    weighted_avg(is_time::integer, weight) >= {most} as is_time,
    weighted_avg(is_clock::integer, times) >= {most} as is_clock,
    bool_or(ends_with(cell, '%')) as has_percent_signs,
    case sign(count_if(fits_point) - count_if(fits_comma)) when 1 then '.' when -1 then ',' end as mark
from judged
group by position
