-- Every id that has been sent together with an address or identifier, and those that came without one.
create temp table sightings as
select
    row_number() over () as sighting,
    id,
    is_old,
    contact_keys(identifiers, email).filter(lambda key: {is_a_real_key}) as keys
from (select distinct * from ({rows}) where identifiers is not null or email is not null);

create temp table sighted_keys as select sighting, id, is_old, unnest(keys) as key from sightings;

create temp table merges as
with links as (
    select {one} as one, {other} as other
    from (
        select contact_id, merged_into from ({contacts}) where merged_into is not null
        union all {merged}
        -- A login that the reports take for the customer whose orders it places.
        union all select distinct contact_id, person_id from ({people}) where contact_id <> person_id
    )
    where one is not null and other is not null
)

select one, other from links
union
select other, one from links;

-- An id that is an address stands for that address, and the address for it. A cookie has it percent-encoded.
create temp macro as_address(id) as if(contains({decoded_id}, '@'), 'email ' || lower({without_prefix}), null);

create temp table address_ids as
select distinct kind, id, as_address(id) as key
from (
    select 'contact' as kind, id from ({rows})
    union all
    select 'contact', one from merges
    union all
    select 'visitor', visitor_id from ({events})
)
where contains({decoded_id}, '@');

create temp table subjects (kind varchar, value varchar, with_orders boolean);
