-- Amazon's All Orders report, from two marketplaces. One order in five has two items.
create macro pick(id, topic, choices) as (hash(id, topic, {seed}) % choices)::bigint;

copy (
    with items as (
        select
            n - (n % 6 = 1)::int as o,
            pick(n, 'product', 2000) as product,
            pick(o, 'state', 100) as state,
            pick(o, 'market', 3) = 0 as is_german,
            if(state < 4, 0, 1 + pick(n, 'quantity', 10) // 8) as units,
            nullif(units * (4.99 + product % 120), 0)::decimal(10, 2) as price,
            timestamp '2026-09-01' + to_seconds(o * 7776000 // {rows}) as bought
        from range({rows}) as numbers (n)
    )

    select
        format('11{{}}-{{:07}}-{{:07}}', o % 4, pick(o, 'id', 10000000), o) as "amazon-order-id",
        "amazon-order-id" as "merchant-order-id", strftime(bought, '%Y-%m-%dT%H:%M:%S+00:00') as "purchase-date",
        strftime(bought + interval 30 hour, '%Y-%m-%dT%H:%M:%S+00:00') as "last-updated-date",
        case when state < 4 then 'Cancelled' when state < 7 then 'Pending' else 'Shipped' end as "order-status",
        'Amazon' as "fulfillment-channel", if(is_german, 'Amazon.de', 'Amazon.com') as "sales-channel",
        null as "order-channel", 'Expedited' as "ship-service-level",
        'Desk lamp no. ' || product || ', 12" arm, dimmable, with a USB port, for home and office' as "product-name",
        'SKU-' || product as "sku", 'B0' || upper(md5(product::varchar)[:8]) as "asin",
        replace("order-status", 'Pending', 'Unshipped') as "item-status", units as "quantity",
        if(is_german, 'EUR', 'USD') as "currency", price as "item-price",
        (price * if(is_german, 19 / 119, 0.07))::decimal(10, 2) as "item-tax", if(state > 90, 4.99, null) as "shipping-price",
        if(state > 90, 0.35, null) as "shipping-tax", null as "gift-wrap-price", null as "gift-wrap-tax",
        if(state % 10 = 9, 2.00, null) as "item-promotion-discount", "shipping-price" as "ship-promotion-discount",
        'CITY ' || pick(o, 'city', 900) as "ship-city", 'MI' as "ship-state", 10000 + pick(o, 'zip', 9000) as "ship-postal-code",
        if(is_german, 'DE', 'US') as "ship-country", if(state > 90, 'Free Shipping Promotion', null) as "promotion-ids",
        false as "is-business-order", null as "purchase-order-number", null as "price-designation"
    from items
) to '{path}' (format csv, delimiter '\t', quote '');
