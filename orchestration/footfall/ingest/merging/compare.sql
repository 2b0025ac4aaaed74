-- Settles the contested rows. `arrived`, `stood` and `kept` hold the new ones, those that stand now, and the
-- versions that were put by earlier.
create or replace temp table newly_kept as
from arrived union all (from stood anti join kept using (_row_id) where not {is_retracted});

create or replace temp view all_versions as
from newly_kept union all (from kept where not {is_retracted});

create or replace temp table standing as
from ({standing}) where {is_decided};

create or replace temp table differences as
with sides as (
    select {fingerprint} as fingerprint, {content} as content, _row_id, 1 as side from standing
    union all
    select {fingerprint}, {content}, _row_id, -1 from stood where {is_decided}
)

select fingerprint, sum(side) as gained
from sides
group by fingerprint, content
having gained <> 0 or bool_or({is_retracted});

create or replace temp view gone as
from stood where {is_decided} and {fingerprint} in (select fingerprint from differences);

create or replace temp view come as
from standing where {fingerprint} in (select fingerprint from differences);
