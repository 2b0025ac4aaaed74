-- A tracker and a shop may spell one order's id in two ways, as 1001 and #1001, or the tracker may have its alias.
insert into subjects select 'order key', {key_of_value}, with_orders from subjects where kind = 'order';

insert into subjects
select distinct 'order key', {key_of_alias}, with_orders
from ({sales})
inner join subjects on kind = 'order' and value = order_id
where order_alias is not null;

create temp table sold as
with keyed as (
    select *, {key} as order_key from ({sales})
    union all
    select *, {key_of_alias} as order_key from ({sales}) where order_alias is not null
)

select order_id, order_key, bool_and(is_anonymous) as is_anonymous, bool_and(_source in {trackers}) as is_tracked
from keyed
where {have_order_ids} and order_key in (select {key} from ({events}))
group by order_id, order_key;

create temp table orders_of_others as
select distinct order_key from sold where not is_anonymous and order_key not in (select value from subjects where kind = 'order key');
