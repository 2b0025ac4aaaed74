create temp table their_contacts as select value as id, with_orders from recognised where trait = 'contact';

-- A guest whom the workspace has lost to an undo is not on the list, but the export ties them to somebody who is.
create temp table their_addresses as
select value, with_orders from recognised where trait = 'address'
union
select digest, with_orders from ({listed}) where kind = 'cell';

insert into their_contacts
with found as (
    select unnest([{meta_ref}, {contact_id}]) as id, with_orders
    from guest_ids
    inner join their_addresses on guest_ids.email = their_addresses.value
)

select distinct * from found anti join their_contacts using (id) anti join ({known}) using (id) where id is not null;

insert into their_contacts
with merged as (
    select {meta_ref} as id, with_orders
    from guest_ids
    inner join their_contacts on guest_ids.contact_id = their_contacts.id
    where guest_ids.visitor_id is null
)

select distinct * from merged anti join their_contacts using (id) anti join ({known}) using (id) where id is not null;

create temp view theirs as select id from their_contacts;
