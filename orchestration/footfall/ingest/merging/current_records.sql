-- A version is one row with an id, or all the rows of one file that share a key. Its rows fill slots 1, 2, ...
with keyed as (
    select
        *,
        {key} as _key,
        _row_id >> 32 as _delivery,
        if({is_identified}, {line}, 0) as _version
    from {versions}
),

-- A shop's record of a sale takes the place of a tracker's.
placed as (
    select
        *,
        -- No row of a file comes before one above it.
        max(coalesce(_place, _delivery)) over (partition by _key, _delivery order by _version) as _turn
    from keyed
    qualify not {is_outranked} or bool_and({is_outranked}) over (partition by _key)
),

slotted as (
    select
        *,
        row_number() over (partition by _key, _delivery, _version order by _row_id) as _slot,
        max({updated_at}) over (partition by _key, _delivery, _version) as _stamp,
        -- A version that does not say when it was updated is as new as anything that came before it.
        max({updated_at}) over (partition by _key order by _turn, _delivery, _version) as _stamp_so_far
    from placed
),

ranked as (
    select
        *,
        dense_rank() over (
            partition by _key order by coalesce(_stamp, _stamp_so_far) nulls first, _turn, _delivery, _version
        ) as _rank
    from slotted
),

with_latest as (
    select *, max(_rank) over (partition by _key) as _latest from ranked
)

-- Each column comes from the latest version that has it. A slot is kept if the latest version fills it; for
-- rows with no id at all, if any version does.
select {merged}
from with_latest
group by _key, _slot
having max(_rank) = max(_latest) or bool_or({is_anonymous})
