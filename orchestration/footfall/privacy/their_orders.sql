-- A tracker and a shop may spell one order's id in two ways, as 1001 and #1001.
insert into subjects select 'order key', {key_of_value}, with_orders from subjects where kind = 'order';

create temp table sold as
select order_id, {key} as order_key, bool_and(is_anonymous) as is_anonymous, bool_and(_source in {trackers}) as is_tracked
from ({sales})
where order_key in (select {key} from ({events}))
group by order_id;

create temp table orders_of_others as
select distinct order_key from sold where not is_anonymous and order_key not in (select value from subjects where kind = 'order key');
