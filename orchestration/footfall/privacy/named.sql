-- Those whom the requests name. An address stands for every contact that has it now.
insert into subjects
with keys as (
    select unnest(contact_keys(if(kind = 'identifiers', value, null), if(kind = 'email', value, null))) as key, with_orders
    from requested
    union
    select as_address(value), with_orders from requested where kind in ('contact', 'visitor') and as_address(value) is not null
),

real_keys as (
    from keys where {is_a_real_key}
)

select kind, value, with_orders from requested where kind in ('contact', 'order') and {real_id} is not null
union
select kind, value, with_orders from requested where kind = 'visitor' and {real_visitor_id} is not null
union
select 'key', key, with_orders from real_keys
union
select 'contact', id, with_orders from real_keys inner join sighted_keys using (key) where id is not null and not is_old
