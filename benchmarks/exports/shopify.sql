-- Shopify's 79 columns. An order has two lines on average; some have discounts, refunds, VAT or a note of two lines.
create macro pick(id, topic, choices) as (hash(id, topic, {seed}) % choices)::bigint;

create table lines as
select
    n,
    sum((pick(n, 'first', 2) = 0 or n = 0)::int) over (order by n)::bigint as o,
    pick(n, 'first', 2) = 0 or n = 0 as is_first,
    pick(n, 'product', 2000) as product,
    1 + pick(n, 'quantity', 3) as quantity,
    (4.99 + product % 120)::decimal(10, 2) as price
from range({rows}) as numbers (n);

create table orders as
select
    o,
    pick(o, 'buyer', {rows} // 5) as buyer,
    strftime(timestamp '2026-09-01' + to_seconds(min(n) * 7776000 // {rows}), '%Y-%m-%d %H:%M:%S -0500') as created,
    pick(o, 'state', 100) as state,
    (sum(quantity * price) * if(pick(o, 'code', 4) = 0, 0.1, 0))::decimal(10, 2) as discount,
    (sum(quantity * price) - discount)::decimal(10, 2) as subtotal,
    if(subtotal < 100, 5.95, 0)::decimal(10, 2) as shipping,
    pick(o, 'vat', 4) = 0 as has_vat,
    if(has_vat, (subtotal + shipping) / 6, subtotal * 0.06)::decimal(10, 2) as taxes,
    subtotal + shipping + if(has_vat, 0, taxes) as total
from lines
group by o;

copy (
    select
        '#' || 1000 + lines.o as "Name", 'buyer' || whole.buyer || '@example.org' as "Email",
        case when own.state < 2 then 'refunded' when own.state < 5 then 'partially_refunded'
            when own.state < 7 then 'pending' when is_first then 'paid' end as "Financial Status",
        own.created as "Paid at", if(is_first, 'fulfilled', null) as "Fulfillment Status", own.created as "Fulfilled at",
        if(is_first, 'no', null) as "Accepts Marketing", if(is_first, 'USD', null) as "Currency",
        own.subtotal as "Subtotal", own.shipping as "Shipping", own.taxes as "Taxes", own.total as "Total",
        if(own.discount > 0, 'WELCOME10', null) as "Discount Code", own.discount as "Discount Amount",
        if(is_first, 'Standard', null) as "Shipping Method", whole.created as "Created at",
        quantity as "Lineitem quantity", 'Cotton shirt no. ' || product || ' - Blue / M' as "Lineitem name",
        price as "Lineitem price", null as "Lineitem compare at price", 'SKU-' || product as "Lineitem sku",
        true as "Lineitem requires shipping", true as "Lineitem taxable", 'fulfilled' as "Lineitem fulfillment status",
        'Buyer ' || own.buyer as "Billing Name", own.buyer || ' Example Street' as "Billing Street",
        "Billing Street" as "Billing Address1", null as "Billing Address2", null as "Billing Company",
        'City ' || own.buyer % 900 as "Billing City", '''' || 10000 + own.buyer % 9000 as "Billing Zip",
        if(is_first, 'MI', null) as "Billing Province", if(is_first, 'US', null) as "Billing Country",
        '(555) 01' || own.buyer as "Billing Phone", "Billing Name" as "Shipping Name", "Billing Street" as "Shipping Street",
        "Billing Street" as "Shipping Address1", null as "Shipping Address2", null as "Shipping Company",
        "Billing City" as "Shipping City", "Billing Zip" as "Shipping Zip", "Billing Province" as "Shipping Province",
        "Billing Country" as "Shipping Country", "Billing Phone" as "Shipping Phone",
        if(own.state = 99, e'Ring twice,\nplease', null) as "Notes", null as "Note Attributes",
        if(own.state = 0, own.created, null) as "Cancelled at", if(is_first, 'Shopify Payments', null) as "Payment Method",
        'c' || 30000000000000 + own.o * 7919 || '.1' as "Payment Reference",
        case when own.state < 2 then own.total when own.state < 5 then 4.5 when is_first then 0 end as "Refunded Amount",
        'Example Goods' as "Vendor", 0 * own.total as "Outstanding Balance", null as "Employee", null as "Location",
        null as "Device ID", 5000000000000 + own.o as "Id", null as "Tags", if(is_first, 'Low', null) as "Risk Level",
        if(is_first, 'web', null) as "Source", 0.00 as "Lineitem discount",
        case when own.has_vat then 'GB VAT 20%' when is_first then 'State Tax 6%' end as "Tax 1 Name",
        own.taxes as "Tax 1 Value", null as "Tax 2 Name", null as "Tax 2 Value", null as "Tax 3 Name", null as "Tax 3 Value",
        null as "Tax 4 Name", null as "Tax 4 Value", null as "Tax 5 Name", null as "Tax 5 Value", null as "Phone",
        null as "Receipt Number", null as "Duties", if(is_first, 'Michigan', null) as "Billing Province Name",
        "Billing Province Name" as "Shipping Province Name", "Payment Reference" as "Payment ID",
        null as "Payment Terms Name", null as "Next Payment Due At", "Payment Reference" as "Payment References"
    from lines
    inner join orders as whole on lines.o = whole.o
    left join orders as own on if(is_first, lines.o, null) = own.o
    order by n
) to '{path}' (format csv);
