-- One step from what is known of the people to more of it. Repeated until it adds nothing.
insert into subjects
with contacts as (
    select value as id, with_orders from subjects where kind = 'contact'
),

keys as (
    select value as key, with_orders from subjects where kind = 'key'
),

their_sightings as (
    select sighting, with_orders from sighted_keys inner join contacts using (id)
    union
    select sighting, with_orders from sighted_keys inner join keys using (key) where id is null
    union
    select sighted.sighting, contacts.with_orders
    from sighted_keys as sighted
    inner join contacts on made_up_id(sighted.key) = contacts.id
    where sighted.id is null
),

-- An address that somebody else has too, such as an office's, stays theirs.
keys_of_others as (
    select key
    from sighted_keys
    anti join contacts using (id)
    where id is not null and not is_old and key is distinct from as_address(id)
),

found as (
    select 'contact', merges.other, contacts.with_orders from merges inner join contacts on merges.one = contacts.id
    union
    select 'contact', made_up_id(key), with_orders from keys
    union
    select 'key', key, with_orders
    from sighted_keys
    inner join their_sightings using (sighting)
    anti join keys_of_others using (key)
    union
    select address_ids.kind, address_ids.id, keys.with_orders from address_ids inner join keys using (key)
    union
    select 'key', key, with_orders
    from (select as_address(id) as key, with_orders from contacts where key is not null)
    anti join keys_of_others using (key)
)

from found except from subjects
