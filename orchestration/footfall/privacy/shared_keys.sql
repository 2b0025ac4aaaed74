-- An address that others have too stays theirs, but the orders that the reports credit to an erased person through it go.
insert into subjects
select distinct 'order', sales.order_id, subjects.with_orders
from (
    select order_id, unnest(contact_keys(identifiers, email)) as key
    from ({rows})
    where {has_only_an_order_id} and (identifiers is not null or email is not null)
) as sales
inner join ({keys}) as keys using (key)
inner join subjects on subjects.kind = 'contact' and subjects.value = keys.contact_id
