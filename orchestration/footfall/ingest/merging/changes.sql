-- Of the contested rows that stand, those that did not before. Among equal rows the newest are the new ones.
with sides as (
    select _row_id, {fingerprint} as fingerprint, {content} as content, 1 as side from come
    union all
    select _row_id, {fingerprint}, {content}, -1 from gone
)

select _row_id, fingerprint in (select fingerprint from differences where gained < 0) as is_replacement
from sides
qualify
    side = 1
    and row_number() over (partition by content, side order by _row_id desc) <= sum(side) over (partition by content)
