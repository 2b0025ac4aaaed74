-- The rows of Shopify's export. An order's own fields stand on its first row only.
create macro shopify_status(financial_status, cancelled_at) as
    case
        when cancelled_at is not null and regexp_matches(cancelled_at, '\d\d') then 'cancelled'
        when financial_status is null then null
        when financial_status = 'PAID' then 'paid'
        when word(financial_status) = 'refunded' then 'refunded'
        when word(financial_status) = 'partiallyrefunded' then 'partially_refunded'
        when word(financial_status) = 'voided' then 'cancelled'
        when word(financial_status) = 'expired' then 'failed'
        when word(financial_status) in ('pending', 'paymentpending', 'authorized', 'unpaid', 'due', 'overdue') then 'pending'
        else lower(financial_status)
    end;

-- Such as `NL VAT 21%`.
create macro percent_in(tax_name) as try_cast(rtrim(split_part(tax_name, ' ', -1), '%') as double);

create table shopify_rows as
select
    * exclude (financial_status, cancelled_at, fulfillment_status, tax_1, tax_2, tax_3, tax_4, tax_5),
    _row_id >> 32 as delivery,
    case when status is not null or subtotal is not null then
        case when status in ('cancelled', 'failed', 'refunded') then 4 when status <> 'pending' then 2 else 0 end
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

-- Exports that were joined into one file can hold an order twice, and a tool may repeat its fields on every row.
create table repeated as
with orders as (
    select delivery, order_id from shopify_rows where coalesce(subtotal, total) is not null group by all having count(*) > 1
),

numbered as (
    select
        *,
        count(coalesce(subtotal, total)) over (partition by delivery, order_id order by _row_id) as copy,
        count(distinct ordered_at) over own > 1 as shares_its_name,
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
    shares_its_name,
    copy <> arg_max(copy, (coalesce(refunded, 0), coalesce(step, -1), copy)) over (partition by delivery, order_id)
        as is_outdated
from numbered
where shares_its_name or not is_filled_down;

update shopify_rows
set _problem = coalesce(_problem, 'Name stands for orders of different times. Give each shop a file and a source of its own')
where _row_id in (select _row_id from repeated where shares_its_name);

delete from shopify_rows where _row_id in (select _row_id from repeated where is_outdated and not shares_its_name);

insert into mapped.hints
select 'Passed over ' || counted(count(*), 'row') || ' of orders that stand in their file again, as they were or later.'
from repeated
where is_outdated and not shares_its_name
having count(*) > 0;
