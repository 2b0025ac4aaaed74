-- What became of each contested row that arrived. Among equal current rows, those are taken for the new ones.
create or replace temp table contested_outcomes as
with sides as (
    select _row_id, {fingerprint} as fingerprint, {content} as content, 1 as side from added
    union all
    select _row_id, {fingerprint}, {content}, -1 from removed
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
),

changes as (
    select
        _row_id,
        if(row_number() over (partition by fingerprint order by _row_id) <= lost, 'replaced', 'loaded') as _change
    from gained
    left join losses using (fingerprint)
    where has_arrived
),

identical as (
    select {values} from new_current union all select {values} from old_current union all select {values} from old_versions
)

select
    _row_id,
    {fingerprint} as fingerprint,
    case
        when _change is not null then _change
        when _row_id in (select _row_id from new_current) or {values} in (from identical) then 'known'
        else 'superseded'
    end as outcome
from arrived
left join changes using (_row_id);
