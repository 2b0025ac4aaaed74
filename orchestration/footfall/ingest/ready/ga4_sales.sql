-- The amounts and items of GA4's purchases and refunds.

-- The SDK logs a store's amounts as whole millionths, and an app that logs its own as plain numbers. The worth in
-- dollars tells which: no currency has 200,000 units to the dollar, or fewer than 0.2.
create macro store_amount(cell, dollars, origin) as if(
    regexp_full_match(cell, '-?\d{{1,18}}') and coalesce(
        abs(try_cast(cell as double) / nullif(try_cast(dollars as double), 0)) > 2e5,
        abs(try_cast(cell as double)) >= 1e4 and origin is distinct from 'app'
    ),
    (try_cast(cell as decimal(24, 0)) * 0.000001)::decimal(18, 4)::varchar,
    cell
);

create table sales as
with parts as (
    select
        * exclude (sale),
        sale.*,
        param(sale.keys, sale.cells, 'firebase_event_origin') as logged_by,
        param(sale.keys, sale.cells, 'value') as value,
        param(sale.keys, sale.cells, 'quantity') as store_quantity,
        case when is_from_a_store then param(sale.keys, sale.cells, 'product_id') end as store_product
    from mapped.records
    where sale is not null
),

stated as (
    select
        *,
        coalesce(
            ecommerce.purchase_revenue,
            ecommerce.refund_value,
            if(is_from_a_store, store_amount(value, dollars, logged_by), value),
            case when is_from_a_store and param(keys, cells, 'free_trial') is distinct from '1' then amount_text(
                amount(store_amount(param(keys, cells, 'price'), dollars, logged_by)) * amount(coalesce(store_quantity, '1')),
                null
            ) end
        ) as local_price,
        [
            struct_pack(
                product_id := given(one.item_id), product_name := given(one.item_name), quantity := one.quantity,
                unit_price := coalesce(one.price, if(is_refund, '0', null)),
                revenue := if(is_refund, if(amount(one.item_refund) = 0, null, one.item_refund), one.item_revenue),
                categories := list_transform(
                    [one.item_category, one.item_category2, one.item_category3, one.item_category4, one.item_category5],
                    lambda category: given(category)
                )
            )
            for one in items
            if coalesce(one.price, one.item_revenue, one.item_refund) is not null
            or (is_refund and coalesce(given(one.item_id), given(one.item_name)) is not null)
        ] as listed
    from parts
)

select
    _row_id,
    coalesce(local_price, if(is_from_a_store, dollars, null)) as price,
    if(local_price is null and price is not null, 'USD', param(keys, cells, 'currency')) as currency,
    coalesce(known_id(ecommerce.transaction_id), known_id(param(keys, cells, 'transaction_id'))) as transaction_id,
    coalesce(
        transaction_id, made_up_order_id(visitor_id, concat_ws(' ', occurred_at, if(is_from_a_store, details, null)))
    ) as order_id,
    -- A store's event names its one product in parameters.
    if(store_product is null or price is null or len(listed) > 0, listed, [struct_pack(
        product_id := store_product, product_name := param(keys, cells, 'product_name'), quantity := store_quantity,
        unit_price := null, revenue := price, categories := null
    )]) as items,
    -- The parameters are as the shop sent them, where `ecommerce` may be rounded.
    if(
        not is_refund and holds_extras(
            coalesce(value, price), goods_worth(listed), coalesce(param(keys, cells, 'tax'), ecommerce.tax_value),
            coalesce(param(keys, cells, 'shipping'), ecommerce.shipping_value)
        ),
        worth_of(listed), price
    ) as total
from stated;
