create table mapped.records as
with parsed as (
    select
        * replace (lower(schema) as schema, lower(mode) as mode),
        lower(mode) in ('delete', 'gdpr_delete') as is_erasure,
        given(value.email) as email,
        identifiers_of(value.identifiers) as identifiers
    from records
)

select * replace (
    coalesce(_fault, case
        when schema = 'tracking' then 'is a tracking record, which belongs to no visit. Only guests and orders are read'
        when coalesce(schema, '') not in ('guest', 'order') then 'schema is not guest or order'
        when is_erasure and schema = 'order' then 'deletes an order. Send it with the status CANCELLED instead'
        when not is_erasure and coalesce(mode, '') not in ('insert', 'upsert', 'merge', 'guest')
            then 'mode is not insert, upsert, merge, delete or gdpr_delete'
        when value is null then 'value is empty'
        when is_erasure and identifiers is null and not coalesce(contains(email, '@'), false)
            then 'deletes a guest, but gives neither an e-mail address nor identifiers'
    end) as _fault
)
from parsed;

-- `ref` names the record, not the guest, so it serves only where nothing else does.
create view guests as
select *, if(email is null and identifiers is null, lower(ref), null) as contact_id
from mapped.records
where schema = 'guest' and _fault is null;

-- An upsert may give one of the two names that make a contact's.
create view names as
with versions as (
    select
        _row_id, coalesce(contact_id, identifiers, lower(email)) as guest, mode,
        given(value.firstName) as first_name, given(value.lastName) as last_name
    from guests
    union all
    select 0, coalesce(contact_id, identifiers, lower(email)), null, first_name, last_name from known_contacts
),

spells as (
    select *, count(*) filter (mode = 'insert') over (partition by guest order by _row_id) as inserts from versions
)

select
    _row_id,
    case when coalesce(first_name, last_name) is not null then
        full_name(last_value(first_name ignore nulls) over so_far, last_value(last_name ignore nulls) over so_far)
    end as name
from spells
window so_far as (partition by guest, inserts order by _row_id);

create view mapped.contacts as
select
    _row_id,
    if(mode = 'insert', '*', '') as _keys,
    contact_id, email, identifiers,
    name, value.firstName as first_name, value.lastName as last_name,
    lower(value.guestType) as guest_type,
    value.country, value.city, value.firstSeen as first_seen, value.lastSeen as last_seen,
    json_merge_patch(
        list_reduce(value.extensions, lambda so_far, one: json_merge_patch(so_far, one), '{{}}'::json),
        '{{"name": null, "key": null}}'
    ) as _extra
from guests
inner join names using (_row_id)
where not is_erasure;

create view mapped.erasures as
select _row_id, email, identifiers, mode = 'gdpr_delete' as with_orders from guests where is_erasure;

create view sent_orders as
select _row_id, _row_id >> 32 as delivery, mode, ref, value as sale from mapped.records where schema = 'order' and _fault is null;

create table bases as
select delivery, price_basis(evidence) as basis
from (select delivery, price_evidence(sale.price, sale.orderItems) as evidence from sent_orders)
group by delivery;

create view mapped.refusals as
select delivery, no_price_basis() as reason from bases where basis is null;

insert into purchases by name
select
    _row_id,
    if(mode = 'insert', 'sale', 'update') as kind,
    coalesce(given(sale.referenceId), lower(ref)) as order_id,
    sale.orderedAt as ordered_at,
    given(sale.contact.email) as email,
    identifiers_of(sale.contact.identifiers) as identifiers,
    sale.status, sale.currencyCode as currency, sale.price, sale.channel, sale.pointOfSale as point_of_sale,
    cdp_items(sale.orderItems, basis) as items
from sent_orders
inner join bases using (delivery);
