-- What one file of an export needs from the others. The views `export_<folder>` hold the whole export, since the
-- files that have not changed since an earlier one are not among the records.
create view exported as
select records.*, files.folder from records inner join files on _row_id >> 32 = files.delivery;

create table mapped.records as select _row_id, _fault from records;

create view people as
select meta_ref as meta_guest_ref, upper(type) = 'CUSTOMER' as is_customer, contact_id as person_id
from export_guests
qualify row_number() over (partition by meta_ref order by _row_id desc) = 1;

create view visits as
select
    meta_ref as meta_session_ref,
    struct_pack(meta_guest_ref, session_number, channel, campaign, referring_site, traffic_source, traffic_medium) as visit
from export_sessions
qualify row_number() over (partition by meta_ref order by _row_id desc) = 1;

create view sales as
select
    meta_ref as meta_order_ref,
    struct_pack(order_id := coalesce(core_reference_id, meta_ref), meta_guest_ref, core_ordered_at, core_status) as sale
from export_orders
qualify row_number() over (partition by meta_ref order by _row_id desc) = 1;

-- Only Footfall's exports have `is_counted`. Their prices are those of lines.
create table basis as
with sent as (
    select meta_order_ref as meta_ref, list(struct_pack(price := core_price, quantity := core_quantity)) as items
    from export_order_items
    where is_counted is null
    group by meta_order_ref
)

select price_basis(evidence) as basis
from (select price_evidence(core_price, items) as evidence from sent left join export_orders using (meta_ref));

create view mapped.refusals as
select delivery, no_price_basis() as reason from files, basis where basis.basis is null;

-- Footfall's `revenue` is in the currency of its reports: that of the lines that it did not have to convert.
create table converted_to as
select coalesce(mode(core_currency_code order by core_currency_code), report_currency()) as report_currency
from export_order_items
where revenue = core_price and amount(revenue) <> 0;
