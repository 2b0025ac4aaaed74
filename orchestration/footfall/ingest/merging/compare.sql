-- Settles the contested rows: those that may be versions of each other. `arrived` has the new ones, `old_current`
-- those that readers see so far, and `old_versions` all earlier versions.
create or replace temp table new_versions as
from arrived union all (from old_current anti join old_versions using (_row_id) where not {is_retracted});

create or replace temp view all_versions as
from new_versions union all (from old_versions where not {is_retracted});

create or replace temp table new_current as
from ({current}) where {is_decided};

create or replace temp table differences as
with sides as (
    select {fingerprint} as fingerprint, {content} as content, _row_id, 1 as side from new_current
    union all
    select {fingerprint}, {content}, _row_id, -1 from old_current where {is_decided}
)

select fingerprint, sum(side) as gained
from sides
group by fingerprint, content
having gained <> 0 or bool_or({is_retracted});

create or replace temp view removed as
from old_current where {is_decided} and {fingerprint} in (select fingerprint from differences);

create or replace temp view added as
from new_current where {fingerprint} in (select fingerprint from differences);
