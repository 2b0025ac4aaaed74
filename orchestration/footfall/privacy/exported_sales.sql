-- A sale of theirs loses its buyer and the columns that may describe them, or goes if their orders were erased too.
create temp table their_{entity} as
select _export, _key, bool_or(with_orders) as with_orders
from (
    select _export, _key, with_orders from old_{entity} inner join their_contacts on meta_guest_ref = id
    union all
    select _export, _key, with_orders from old_{entity} inner join their_order_ids on {order_id} = id where {has_no_buyer}
    union all
    select _export, _key, with_orders
    from old_{entity}
    inner join mentions_in_{entity} using (_key)
    where {has_no_buyer} and not is_an_id
)
group by all;

update new_{entity}
set
    meta_guest_ref = null,
    ext = map_from_entries([entry for entry in map_entries(ext) if {describes_the_sale}])
where (_export, _key) in (select _export, _key from their_{entity});
