-- An order goes with its last line.
create temp table erased_lines as
from old_order_items where (_export, _key) in (select _export, _key from their_order_items where with_orders);

delete from new_order_items where (_export, _key) in (select _export, _key from erased_lines);

update new_orders as orders
set line_count = orders.line_count - lost.line_count, revenue = orders.revenue - lost.revenue
from (
    select _export, meta_order_ref, count(*) as line_count, coalesce(sum(revenue) filter (is_counted), 0) as revenue
    from erased_lines
    group by all
) as lost
where orders._export = lost._export and orders.meta_ref = lost.meta_order_ref;

delete from new_orders where line_count = 0;
