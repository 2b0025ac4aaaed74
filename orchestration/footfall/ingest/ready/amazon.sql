create macro amazon_status(status) as
    case
        when status is null then null
        when status = 'Shipped' then 'paid'
        when word(status) in ('cancelled', 'canceled', 'unfulfillable') then 'cancelled'
        when word(status) in ('pending', 'pendingavailability') then 'pending'
        when word(status) in ('shippedreturnedtoseller', 'shippedreturningtoseller', 'shippedrejectedbybuyer') then 'refunded'
        when word(status) in (
            'complete', 'shipped', 'shipping', 'unshipped', 'partiallyshipped', 'invoiceunconfirmed', 'pendingwaitingforpickup',
            'shippedpickedup', 'shippedoutfordelivery', 'shippeddeliveredtobuyer'
        ) then 'paid'
        else status
    end;

create table amazon_rows as select *, _row_id >> 32 as delivery from records;

-- An item with several promotions runs on over further rows, which are blank but for its ids and a promotion.
create table continued as
select further._row_id, any_value(further.promotion) as promotion, min(item._row_id) as item_row_id
from amazon_rows as further
inner join amazon_rows as item using (delivery, order_id, item_id)
where
    further._problem is null and further.price is null and further.quantity is null
    and item._problem is null and item.price is not null
group by further._row_id;

update amazon_rows
set promotion = abs(coalesce(amazon_rows.promotion, 0)) + more
from (select item_row_id, coalesce(sum(abs(promotion)), 0) as more from continued group by item_row_id)
where _row_id = item_row_id;

-- Reports that were joined into one file can hold an item twice.
create table outdated as
select _row_id
from amazon_rows
inner join (
    select delivery, order_id, product_id, max(updated_at) as latest_at
    from amazon_rows
    where _problem is null
    group by all
    having min(updated_at) < latest_at
) using (delivery, order_id, product_id)
where updated_at < latest_at and _problem is null;

delete from amazon_rows where _row_id in (select _row_id from continued union all from outdated);

create table items as
with read as (
    select
        *,
        case
            when amazon_status(item_status) = 'cancelled' or (quantity = 0 and coalesce(price, 0) = 0) then 'cancelled'
            else amazon_status(coalesce(order_status, item_status))
        end as status,
        case
            when price_without_vat > 0 then price - price_without_vat
            when coalesce(tax, 0) = 0 or coalesce(currency, report_currency()) in ('USD', 'CAD') then 0
            -- Mexico has one rate, which shows whether the price holds it.
            when currency = 'MXN' and tax > 0.149 * (price - abs(coalesce(promotion, 0))) then 0
            when coalesce(currency, report_currency()) is not null then tax
        end as tax_in_price
    from amazon_rows
)

select
    _row_id,
    case
        when _problem is not null then _problem
        when ordered_at is null then 'purchase-date is empty'
        when price is null and (tax <> 0 or promotion <> 0) and coalesce(status, 'paid') = 'paid' then 'item-price is empty'
        when tax_in_price is null then 'has no currency, which tells whether item-price includes item-tax'
    end as _fault,
    -- The reports differ in their columns, and one must not blank what another has said.
    '' as _keys,
    order_id,
    ordered_at,
    updated_at,
    email,
    customer_name,
    product_id,
    product_name,
    quantity,
    -- Pending and cancelled items often have no price. One report writes a promotion with a minus, and another without.
    coalesce(greatest(price - tax_in_price - abs(coalesce(promotion, 0)), least(price, 0)), 0)::decimal(18, 4) as revenue,
    currency,
    status,
    sales_channel,
    _fault is null and price is null and coalesce(status, 'paid') = 'paid' as _is_unpriced,
    -- Amazon only delivers these: they were sold elsewhere, or are stock on its way back to the seller.
    _problem is null and starts_with(sales_channel, 'Non-Amazon') is true and coalesce(price, 0) = 0 as _is_no_sale
from read;

drop table amazon_rows;

create view mapped.order_items as from items where not _is_no_sale;

insert into mapped.hints
select 'Passed over ' || counted(count(*), 'row') || ' that Amazon delivered but did not sell.'
from items
where _is_no_sale
having count(*) > 0;

insert into mapped.hints
select 'Passed over ' || counted(count(*), 'row') || ' of items that come again in their file, updated later.'
from outdated
having count(*) > 0;

insert into mapped.hints
select 'Added ' || counted(count(*), 'row') || ' of further promotions to their items.' from continued having count(*) > 0;

insert into mapped.hints
select 'Counted ' || counted(count(*), 'item') || ' without an item-price as free, which replacements are.'
from mapped.order_items
where _is_unpriced
having count(*) > 0;
