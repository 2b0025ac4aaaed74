-- Every id that has been sent together with an address or identifier, and those that came without one.
create temp table sightings as
select
    row_number() over () as sighting,
    id,
    is_old,
    contact_keys(identifiers, email) as keys
from (select distinct * from ({rows}) where identifiers is not null or email is not null);

create temp table sighted_keys as select sighting, id, is_old, unnest(keys) as key from sightings;

create temp table merges as
with links as (
    select contact_id as one, merged_into as other from ({contacts}) where merged_into is not null
    union all
    {merged}
)

select one, other from links where one is not null
union
select other, one from links where one is not null;

create temp table subjects (kind varchar, value varchar, with_orders boolean);
