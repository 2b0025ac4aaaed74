create table placed as
with calendar as (
    select day::date as day, (day::date - getvariable('anchor')) / 365 as years
    from generate_series(getvariable('anchor') - 790, getvariable('last_day'), interval 1 day) as series (day)
)

select accounts.*, day, 'SO-' || strftime(day, '%y%m%d') || '-' || customer_number as order_id
from calendar, accounts
where
    day = opened_on or day > coalesce(opened_on, '-infinity')
    and chance(order_id, 'placed') < orders_per_day
    * least(5, exp(growth * (greatest(years, -1.1) + if(growth > 5, 0.25, 0.5))))
    * if(isodow(day) > 5, 0.25, 1.3)
    * season(day, 160, 0.2);

create table sold as
with chosen as (
    select
        placed.*,
        line,
        order_id || '/' || line as key,
        -- Each kind of customer has its favourites.
        (floor(72 * chance(key, 'product') ** 2.2)::int + 13 * (customer_number % 5)) % 72 as product_number
    from placed, range(1, 7) as lines (line)
    where line <= 1 + 6 * chance(order_id, 'lines')
)

select
    order_id,
    line::varchar as line_id,
    day + to_minutes((420 + 660 * chance(order_id, 'time'))::int) as ordered_at,
    customer_id,
    product_id,
    ceil((2 + 14 * chance(key, 'quantity')) * season(day, peak, swing) * sqrt(30 / list_price))::int as quantity,
    list_price,
    round(quantity * list_price * discount_share, 2)::decimal(10, 2) as contract_discount,
    round(quantity * list_price * if(month(day) in (1, 9), 0.08, 0), 2)::decimal(10, 2) as promotion_discount,
    quantity * list_price - contract_discount - promotion_discount as revenue,
    'EUR' as currency,
    if(chance(order_id, 'status') < 0.015, 'cancelled', 'confirmed') as status
from chosen
inner join catalogue using (product_number)
where product_number % 6 <> range_bought_elsewhere;

create table order_items as
from sold
union all by name
select
    * replace (
        'CN' || order_id[3:] as order_id,
        ordered_at + interval 9 day as ordered_at,
        -quantity as quantity,
        -contract_discount as contract_discount,
        -promotion_discount as promotion_discount,
        -revenue as revenue
    )
from sold
where status = 'confirmed' and chance(order_id || line_id, 'returned') < 0.025 and ordered_at::date + 9 <= getvariable('last_day')
union all by name
select order_id, '99' as line_id, ordered_at, customer_id, 'FREIGHT' as product_id, 1 as quantity, 18.5 as revenue, currency, status
from sold
where line_id = '1' and chance(order_id, 'freight') < 0.3;
