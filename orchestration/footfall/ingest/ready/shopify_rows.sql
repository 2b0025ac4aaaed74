-- The rows of Shopify's export. An order's own fields are on its first row only.
create macro shopify_status(financial_status, cancelled_at) as
    case
        when cancelled_at is not null and regexp_matches(cancelled_at, '\d\d') then 'cancelled'
        when financial_status is null then null
        when financial_status = 'PAID' then 'paid'
        when word(financial_status) = 'refunded' then 'refunded'
        when word(financial_status) = 'partiallyrefunded' then 'partially_refunded'
        when word(financial_status) = 'voided' then 'cancelled'
        when word(financial_status) = 'expired' then 'failed'
        when word(financial_status) = 'partiallypaid' then 'partially_paid'
        when word(financial_status) in ('pending', 'paymentpending', 'unpaid', 'due', 'overdue') then 'pending'
        else lower(financial_status)
    end;

-- Such as `NL VAT 21%`.
create macro percent_in(tax_name) as try_cast(rtrim(split_part(tax_name, ' ', -1), '%') as double);

create table shopify_rows as
select
    * exclude (financial_status, cancelled_at, fulfillment_status, tax_1, tax_2, tax_3, tax_4, tax_5),
    _row_id >> 32 as delivery,
    case when status is not null or subtotal is not null then
        -- An order whose authorization has expired can still be paid.
        case coalesce(status, 'pending')
            when 'pending' then 0 when 'authorized' then 2 when 'failed' then 4 when 'partially_paid' then 6
            when 'cancelled' then 10 when 'refunded' then 10 else 8
        end
        + if(lower(fulfillment_status) = 'fulfilled', 1, 0)
    end as step,
    case when shipping > 0 and ends_with(tax_1, '%') and (refunded > 0 or total < subtotal + shipping + taxes) then
        percent_in(tax_1) + coalesce(percent_in(tax_2), 0) + coalesce(percent_in(tax_3), 0)
        + coalesce(percent_in(tax_4), 0) + coalesce(percent_in(tax_5), 0)
    end / 100 as tax_rate,
    quantity::double * price::double as listed,
    coalesce(product_id is null and product_name in ('Tip', 'Trinkgeld', 'Pourboire', 'Propina', 'Mancia', 'Fooi'), false)
        as is_tip
from (select *, shopify_status(financial_status, cancelled_at) as status from records);

-- Every shop counts from #1001, and one's order must not replace another's. A day allows for a zone that was cut off.
update shopify_rows
set _problem = 'Name is also that of an order of another date. Give each shop a source with its own id_prefix'
where _problem is null and order_id in (
    select order_id
    from (
        select order_id, epoch(ordered_at) as second from shopify_rows where step is not null
        union all
        select order_id, epoch(min(ordered_at::timestamptz))
        from known_order_items
        where line_id is null and revenue::double >= 0
        group by order_id
    )
    group by order_id
    having max(second) - min(second) > 86400
);

-- Exports that were joined into one file can hold an order twice, and a tool may repeat its fields on every row.
create table repeated as
with orders as (
    select delivery, order_id
    from shopify_rows
    where coalesce(subtotal, total) is not null
    group by all
    having count(*) > 1 and count(_problem) = 0
),

numbered as (
    select
        *,
        count(coalesce(subtotal, total)) over (partition by delivery, order_id order by _row_id) as copy,
        count(coalesce(subtotal, total)) over own = count(*) over own
        and count(distinct (status, subtotal, total, refunded)) over own = 1
        and (
            count(distinct (product_id, product_name, quantity, price)) over own > 1
            or sum(listed) over own - coalesce(discount, 0) <= subtotal + 0.005
        ) as is_filled_down
    from shopify_rows
    semi join orders using (delivery, order_id)
    window own as (partition by delivery, order_id)
)

select
    _row_id,
    copy <> arg_max(copy, (coalesce(refunded, 0), coalesce(step, -1), copy)) over (partition by delivery, order_id)
        as is_outdated
from numbered
where not is_filled_down;

delete from shopify_rows where _row_id in (select _row_id from repeated where is_outdated);

insert into mapped.hints
select 'Passed over ' || counted(count(*), 'row') || ' of orders that come again in their file, as they were or later.'
from repeated
where is_outdated
having count(*) > 0;
