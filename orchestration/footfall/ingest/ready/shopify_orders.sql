-- Works out each order's revenue.
create macro share_of(revenue, worth, whole) as (if(whole > 0, worth / whole, 0) * revenue)::decimal(18, 4);

create macro is_cost_of_one(paid, worths, factor) as len([one for one in worths if abs(one * factor - paid) < 0.025]) > 0;

create table orders as
with summed as (
    select
        delivery,
        order_id,
        max(columns(['ordered_at', 'status', 'step', 'currency', 'email', 'customer_name', 'tax_rate'])),
        -- Shopify's own number is long. A spreadsheet may have rounded it, or a user put another in its place.
        regexp_extract(max(internal_id), '^(\d{{10,}})(\.0)?$', 1) as internal_id,
        max(columns(['subtotal', 'total', 'refunded']))::double,
        coalesce(abs(max(columns(['discount', 'shipping', 'taxes', 'duties']))), 0)::double,
        coalesce(sum(listed) filter (not is_tip), 0) as listed,
        coalesce(sum(listed) filter (is_tip), 0) as tips,
        coalesce(sum(abs(line_discount)), 0)::double as line_discounts,
        list(worth) filter (not is_tip) as worths,
        list(worth / quantity::double) filter (quantity > 1) as unit_worths,
        coalesce(arg_max(_row_id, worth) filter (not is_tip), min(_row_id)) as largest_row_id,
        min(_row_id) filter (_problem is not null) as faulty_row_id
    from (select *, listed - abs(coalesce(line_discount, 0))::double as worth from shopify_rows)
    group by delivery, order_id
),

discounted as (
    select
        *,
        -- Subtotal is after discounts, and Discount Amount holds those on lines and on shipping too.
        greatest(discount - greatest(listed - coalesce(subtotal, listed - discount), 0), 0) as other_discount,
        if(
            other_discount > shipping + 0.005 and total < subtotal - other_discount + shipping + taxes + duties + tips + 0.005,
            subtotal - other_discount,
            coalesce(subtotal, greatest(listed - greatest(discount, line_discounts), 0))
        ) as goods,
        if(goods < subtotal, shipping, greatest(shipping - other_discount, 0)) as carriage,
        -- Where prices include the tax, Total does not add it.
        coalesce(total - goods - carriage - duties - tips < taxes / 2 and taxes > 0, false) as has_tax_in_prices
    from summed
),

taxed as (
    select
        *,
        -- Shipping bears its share of the tax, unless the goods alone explain all of it.
        goods - if(has_tax_in_prices, taxes, 0) as base,
        case
            when carriage = 0 or taxes = 0 then taxes
            when abs(base * coalesce(tax_rate, round(taxes / base, 2)) - taxes) <= 0.01 * len(worths) + 0.005 then taxes
            else round(taxes * goods / (goods + carriage), 2)
        end as tax_on_goods,
        greatest(goods - if(has_tax_in_prices, tax_on_goods, 0), 0) as net,
        case
            when status in ('paid', 'partially_refunded') and refunded > 0
                then if(refunded >= total, 'refunded', 'partially_refunded')
            else coalesce(status, 'pending')
        end as verdict,
        list_sum(worths) as worth
    from discounted
),

-- The export does not say what a refund was for. It is taken to be for goods and their tax, then for the rest, unless
-- it is to the cent the shipping, or the shipping and one item.
netted as (
    select
        *,
        refunded - carriage - if(has_tax_in_prices, 0, taxes - tax_on_goods) as beyond_shipping,
        (net + tax_on_goods) / worth as paid_for_worth,
        case
            when not (coalesce(refunded, 0) > 0 and net > 0) or verdict in ('refunded', 'cancelled', 'failed') then 0
            when carriage = 0 or is_cost_of_one(refunded, worths, paid_for_worth)
                or is_cost_of_one(refunded, unit_worths, paid_for_worth) then refunded
            when least(abs(beyond_shipping), abs(refunded - carriage)) < 0.015 then 0
            when is_cost_of_one(beyond_shipping, list_concat(worths, unit_worths), paid_for_worth) then beyond_shipping
            else refunded
        end as for_goods,
        if(for_goods > 0, round(greatest(net - for_goods * net / (net + tax_on_goods), 0), 2), net)::decimal(18, 4) as revenue
    from taxed
)

select
    delivery, order_id, ordered_at, currency, email, customer_name, revenue, worth, largest_row_id,
    nullif(internal_id, '') as order_alias,
    verdict as status,
    as_far_as(ordered_at, step, coalesce(refunded, 0)) as updated_at,
    if(goods > 0 and has_tax_in_prices, net / goods, 1) as share_without_tax,
    -- What rounding leaves over.
    revenue - coalesce(list_sum([share_of(revenue::double, one, worth) for one in worths]), 0) as rest,
    case
        when faulty_row_id is not null then 'line ' || (faulty_row_id & 4294967295) || ' of the same order cannot be read'
        when step is null then 'its order has no first row, with Financial Status and Subtotal'
        when ordered_at is null then 'Created at is empty'
        when status = 'partially_refunded' and refunded is null then 'is partly refunded, and has no Refunded Amount'
    end as problem
from netted;
