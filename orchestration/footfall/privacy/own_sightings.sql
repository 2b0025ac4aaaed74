-- An address beside an id in a user's entity may be an agent's or a colleague's. So it counts only if nothing else says
-- whose it is, and it leads to that id only if the id has no other address.
insert into sighted_keys
with pairs as (
    select distinct id, 'email ' || lower(email) as key
    from ({rows})
    where id is not null and regexp_full_match(email, '[^\s<>@,;]+@[^\s<>@,;]+')
),

known as (
    select id, key from sighted_keys where id is not null
),

addresses as (
    select id, count(distinct key) as address_count
    from (from pairs union all from known where starts_with(key, 'email '))
    group by id
)

select -row_number() over () as sighting, id, address_count > 1 as is_old, key
from pairs
inner join addresses using (id)
anti join known using (key)
qualify count(*) over (partition by key) = 1;

insert into address_ids select distinct 'contact', id, as_address(id) as key from ({rows}) where key is not null;
