-- What the three Sitecore CDP sources share.

-- In one order whatever order they came in, since they tell one guest from another.
create macro identifiers_of(sent) as
    nullif(to_json(list_sort([one for one in sent if given(one.id) is not null]))::varchar, '[]');

create macro cdp_type(type) as
    case upper(type)
        when 'VIEW' then 'page_view'
        when 'IDENTITY' then 'identify'
        when 'CHECKOUT' then 'outcome'
        when 'ORDER_CHECKOUT' then 'outcome'
        else coalesce(lower(type), 'event')
    end;

create macro cdp_device(channel) as case when upper(channel) like 'MOBILE%' then 'mobile' end;

-- Whether an item's price is that of one unit or of its line is not documented. An order tells when its items add up
-- to its own price in only one of the two ways.
create macro price_evidence(price, items) as [
    struct_pack(
        for_line := amount(price) = sums.lines and sums.lines <> sums.units,
        for_unit := amount(price) = sums.units and sums.lines <> sums.units,
        matters := sums.lines <> sums.units
    )
    for sums in [struct_pack(
        lines := list_sum([amount(one.price) for one in items]),
        units := list_sum([amount(one.price) * amount(coalesce(one.quantity, '1')) for one in items])
    )]
][1];

create macro price_basis(evidence) as coalesce(
    item_price(),
    case
        when bool_or(evidence.matters) is not true then 'unit'
        when bool_or(evidence.for_line) is not true and bool_or(evidence.for_unit) then 'unit'
        when bool_or(evidence.for_unit) is not true and bool_or(evidence.for_line) then 'line'
    end
);

create macro no_price_basis() as
    'does not tell whether an item''s price is that of a unit or of its line. '
    || 'Set item_price = "unit" or item_price = "line" for its source.';

create macro cdp_items(items, basis) as [
    struct_pack(
        line_id := given(one.referenceId), product_id := given(one.productId), product_name := one.name,
        quantity := one.quantity, status := one.status, currency := one.currencyCode, ordered_at := one.orderedAt,
        unit_price := if(basis = 'line', null, one.price), revenue := if(basis = 'line', one.price, null)
    )
    for one in items
];
