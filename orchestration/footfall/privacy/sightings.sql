-- Every id that has been sent together with an address or identifier, and those that came without one.
create temp table sightings as
select
    row_number() over () as sighting,
    id,
    is_old,
    contact_keys(identifiers, email).filter(lambda key: {is_a_real_key}) as keys
from (select distinct * from ({rows}) where identifiers is not null or email is not null);

create temp table sighted_keys as select sighting, id, is_old, unnest(keys) as key from sightings;

-- The reports take a login for the one customer whose orders it places. With an address of its own it may be an agent's.
create temp table logins as
with addresses as (
    select id, list(distinct key) as keys from sighted_keys where starts_with(key, 'email ') group by id
)

select contact_id, person_id, coalesce(not list_has_any(own.keys, customers.keys), false) as has_another_address
from (select distinct contact_id, person_id from ({people}) where contact_id <> person_id)
left join addresses as own on contact_id = own.id
left join addresses as customers on person_id = customers.id;

create temp table merges as
with links as (
    select {one} as one, {other} as other
    from (
        select contact_id, merged_into from ({contacts}) where merged_into is not null
        union all {merged}
        union all select contact_id, person_id from logins where not has_another_address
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
    select 'contact' as kind, id from ({rows}) where {id_may_be_one}
    union all
    select 'contact', one from merges
    union all
    select 'visitor', visitor_id from ({events}) where {visitor_id_may_be_one}
)
where contains({decoded_id}, '@');

create temp table subjects (kind varchar, value varchar, with_orders boolean);
