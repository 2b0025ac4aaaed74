-- What every ready source's script can use.
create schema mapped;

create macro given(cell) as case when tidy(cell) not in {no_value} then tidy(cell) end;

-- Null for a placeholder too, so that a better id can take its place.
create macro known_id(cell) as case when lower(given(cell)) not in {placeholders} then given(cell) end;

create macro known_person(cell) as nullif(known_id(cell), {guest_id});

create macro amount(cell) as coalesce(try_cast(cell as decimal(18, 4)), try_cast(plain_number(cell, false) as decimal(18, 4)));

create macro signed(sign, cell) as coalesce((sign * abs(amount(cell)))::varchar, cell);

create macro instant(cell) as text_instant(cell, null);

create macro host(url) as nullif(regexp_extract(lower(url), '^https?://(?:[^/?#@]*@)?(?:www\.)?([^/?#:]*)', 1), '');

create macro full_name(first_name, last_name) as nullif(concat_ws(' ', given(first_name), given(last_name)), '');

-- For a purchase that was sent without an id. It is hashed so that an order does not name its buyer's device.
create macro made_up_order_id(visitor_id, happened_at) as 'order-' || md5(concat_ws(' ', visitor_id, happened_at))[:20];

create macro line_amounts(items) as
    [coalesce(amount(one.revenue), amount(one.unit_price) * amount(coalesce(one.quantity, '1'))) for one in items];

create macro worth_of(items) as list_sum(line_amounts(items))::decimal(18, 4)::varchar;

create macro source_name() as {source_name};

create macro lacks_goals() as {lacks_goals};

create macro id_prefix() as {id_prefix};

create macro item_price() as {item_price};

create macro report_currency() as {report_currency};

-- Scripts fill this by name, and purchases.sql and purchase_lines.sql make orders and lines of it.
create table purchases (
    _row_id bigint,
    -- `sale` states a whole order, `update` some of its fields, `items` only lines, and `refund` what was given back.
    kind varchar,
    order_id varchar,
    ordered_at varchar,
    updated_at varchar,  -- when a tracker reported it
    customer_id varchar,
    email varchar,
    identifiers varchar,
    status varchar,
    currency varchar,
    price varchar,
    channel varchar,
    point_of_sale varchar,
    total varchar,  -- what the lines must add up to, if the source says
    refund_id varchar,  -- the same each time that a refund is delivered
    is_gross boolean,  -- whether a refund's total may hold tax and shipping
    event_name varchar,
    items struct(
        line_id varchar, product_id varchar, product_name varchar, quantity varchar, unit_price varchar,
        revenue varchar, status varchar, currency varchar, ordered_at varchar, categories varchar[]
    )[]
);
