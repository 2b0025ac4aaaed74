-- What GA4, Snowplow and Segment share about sales.

create macro tax_and_shipping(tax, shipping) as coalesce(abs(amount(tax)), 0) + coalesce(abs(amount(shipping)), 0);

-- Null unless every item has a price.
create macro goods_worth(items) as
    [list_sum(amounts) for amounts in [line_amounts(items)] if list_count(amounts) = len(amounts)][1];

-- Each vendor says whether an amount holds tax and shipping, and many shops do the opposite. The goods tell when they
-- add up to the cent. First for an amount that should not hold them, then for one that should.
create macro holds_extras(stated, goods, tax, shipping) as
    coalesce(amount(stated) - goods in (tax_and_shipping(tax, shipping), amount(tax), amount(shipping)), false);

create macro less_extras(stated, goods, extras) as
    if(amount(stated) = goods, goods, sign(amount(stated)) * greatest(abs(amount(stated)) - extras, 0));

-- An amount that could not be worked out stays as it was sent, to be rejected under its own name.
create macro amount_text(worked_out, sent) as coalesce(worked_out::decimal(18, 4)::varchar, sent);

create view mapped.products as
with sold as (
    select _row_id, instant(updated_at) as sold_at, unnest(items, recursive := true) from purchases where kind <> 'refund'
),

categorised as (
    select _row_id, sold_at, coalesce(product_id, product_name) as product, categories
    from sold
    where product is not null and categories[1] is not null and sold_at is not null
    qualify row_number() over (partition by _row_id >> 32, product order by sold_at desc, categories) = 1
)

-- The user's own catalogue outranks a tracker, whichever is loaded first. So these rows are dated a century back, and
-- are left out where the catalogue has no dates.
select
    _row_id,
    product as _position,
    product as product_id,
    greatest(sold_at - to_days(36500), timestamptz '1900-01-02 00:00:00+00') as updated_at,
    categories[1] as category,
    categories[2] as category_2, categories[3] as category_3, categories[4] as category_4, categories[5] as category_5
from categorised
where product not in (select product_id from known_products where category is not null and updated_at is null);

create view mapped.hints as
select
    'Purchases count as conversions only if they are goals. Set goals = '
    || to_json(list(distinct event_name order by event_name))
    || ' under [sources.' || source_name() || '] in footfall.toml, then ingest the files again with --force.' as hint
from purchases
where kind = 'sale' and lacks_goals()
having count(*) > 0;
