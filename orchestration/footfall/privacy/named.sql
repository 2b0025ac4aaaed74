-- Those whom the requests name. An address stands for every contact that has it now.
insert into subjects
with keys as (
    select unnest(contact_keys(if(kind = 'identifiers', value, null), if(kind = 'email', value, null))) as key, with_orders
    from requested
)

select kind, value, with_orders from requested where kind in ('contact', 'visitor', 'order')
union
select 'key', key, with_orders from keys
union
select 'contact', id, with_orders from keys inner join sighted_keys using (key) where id is not null and not is_old
