-- The rows that have arrived and changed what stands. Among equal rows, those are taken for the new ones.
create or replace temp table contested_changes as
with sides as (
    select _row_id, {fingerprint} as fingerprint, {content} as content, 1 as side from come
    union all
    select _row_id, {fingerprint}, {content}, -1 from gone
),

gained as (
    select _row_id, fingerprint, _row_id in (select _row_id from arrived) as has_arrived
    from sides
    qualify
        side = 1
        and row_number() over (partition by content, side order by has_arrived desc, _row_id desc)
        <= sum(side) over (partition by content)
),

losses as (
    select fingerprint, -sum(gained) as lost from differences where gained < 0 group by fingerprint
)

select
    _row_id,
    fingerprint,
    row_number() over (partition by fingerprint order by _row_id) <= coalesce(lost, 0) as is_replacement
from gained
left join losses using (fingerprint)
where has_arrived;

-- Those that do not stand, and are not identical to any row that was there or stands now.
create or replace temp table superseded as
select _row_id
from arrived
where
    _row_id not in (select _row_id from standing)
    and {values} not in (
        select {values} from standing union all select {values} from stood union all select {values} from kept
    );
