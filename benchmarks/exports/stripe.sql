-- The default columns of Stripe's payments export.
create macro pick(id, topic, choices) as (hash(id, topic, {seed}) % choices)::bigint;

copy (
    with payments as (
        select
            n,
            pick(n, 'buyer', {rows} // 5) as buyer,
            pick(n, 'state', 100) as state,
            (5 + pick(n, 'amount', 20000) / 100)::decimal(10, 2) as paid,
            timestamp '2026-09-01' + to_seconds(n * 7776000 // {rows}) as created
        from range({rows}) as numbers (n)
    )

    select
        'ch_' || md5(n::varchar)[:24] as "id", created as "Created date (UTC)", paid as "Amount",
        case when state < 2 then paid when state < 5 then 2.5 else 0 end as "Amount Refunded", 'usd' as "Currency",
        state < 94 as "Captured", paid as "Converted Amount", "Amount Refunded" as "Converted Amount Refunded",
        'usd' as "Converted Currency", if(state < 94, null, 'insufficient_funds') as "Decline Reason",
        'Subscription to plan ' || pick(n, 'plan', 12) as "Description", (0.3 + paid * 0.029)::decimal(10, 2) as "Fee",
        if(state < 5, created + interval 2 day, null) as "Refunded date (UTC)", 'EXAMPLE SHOP' as "Statement Descriptor",
        case when state < 2 then 'Refunded' when state < 94 then 'Paid' else 'Failed' end as "Status",
        'Payment complete.' as "Seller Message", 0.00 as "Taxes On Fee", 'pm_' || md5('card' || buyer)[:24] as "Card ID",
        'cus_' || md5(buyer::varchar)[:14] as "Customer ID", 'Buyer ' || buyer as "Customer Description",
        'buyer' || buyer || '@example.org' as "Customer Email", 'in_' || md5('invoice' || n)[:24] as "Invoice ID",
        'po_' || md5(created::date::varchar)[:24] as "Transfer"
    from payments
) to '{path}' (format csv);
