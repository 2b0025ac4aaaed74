-- Shares each order's revenue among its lines by what each was worth.
create table lines as
select
    lines._row_id,
    coalesce(lines._problem, orders.problem) as _fault,
    lines.order_id,
    orders.order_alias,
    if(lines._problem is null, orders.ordered_at, lines.ordered_at) as ordered_at,
    orders.updated_at,
    orders.email,
    orders.customer_name,
    lines.product_id,
    lines.product_name,
    lines.quantity,
    (
        if(is_tip, 0, share_of(orders.revenue::double, listed - abs(coalesce(line_discount, 0))::double, orders.worth))
        + if(lines._row_id = largest_row_id, rest, 0)
    )::decimal(18, 4) as revenue,
    if(share_without_tax = 1, price, (price * share_without_tax)::decimal(18, 4)) as list_price,
    orders.currency,
    orders.status,
    -- A tip is a line of the export, but no part of Subtotal.
    is_tip and _fault is null and (lines._row_id <> largest_row_id or orders.revenue = 0) as _is_no_sale
from shopify_rows as lines
left join orders using (delivery, order_id);

drop table shopify_rows;
drop table orders;

-- With `*` and no line_id, the lines of an order in one file replace all that it had.
create view mapped.order_items as select *, '*' as _keys from lines where not _is_no_sale;

insert into mapped.hints
select 'Passed over ' || counted(count(*), 'tip') || ', which Shopify does not count as sales.'
from lines
where _is_no_sale
having count(*) > 0;
