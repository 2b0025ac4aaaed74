-- Who comes to the site, when and why.
create table browsing as
with calendar as (
    select
        day::date as day,
        epoch(day)::bigint // 86400 % 42 as day_of_cycle,
        (320 * season(day, 130, 0.25) * if(isodow(day) > 5, 0.6, 1.15) * if(day_of_cycle < 8, 1.35, 1)
            * (0.92 + 0.16 * chance(day::date, 'weather')))::int as visit_count
    from generate_series(getvariable('anchor') - 119, getvariable('last_day'), interval 1 day) as series (day)
),

drawn as (
    select
        *,
        day || '-' || unnest(range(visit_count)) as visit
    from calendar
)

select
    visit,
    day + to_seconds((21600 + 30000 * (chance(visit, 'a') + chance(visit, 'b')))::int) as started_at,
    -- Trade customers come back often, on two devices each. Most others come once.
    case when chance(visit, 'who') < 0.18 then floor(600 * chance(visit, 'device') ** 1.5)::int end as trade_device,
    'v' || coalesce(trade_device, 1000 + floor(60000 * chance(visit, 'device') ** 2)::int) as visitor_id,
    case
        when day_of_cycle < 8 and chance(visit, 'burst') < 0.26 then 'social'
        when trade_device is not null then pick(['direct', 'direct', 'email', 'organic'], chance(visit, 'origin'))
        else pick(['organic', 'organic', 'organic', 'organic', 'paid', 'paid', 'direct', 'referral'], chance(visit, 'origin'))
    end as origin,
    if(month(day) in (1, 9), 'clearance', 'new-season') as burst_campaign,
    -- How far down the funnel the visit gets.
    chance(visit, 'intent') ** case when trade_device is not null then 0.55 when origin = 'social' then 2 else 1.2 end as intent
from drawn;

-- The visits in which a customer means to buy. Whoever cannot finish at the checkout phones the order in.
create table buying as
with orders as (
    select order_id, customer_id, ordered_at, sum(revenue) as order_value
    from sold
    where ordered_at >= getvariable('anchor') - 119
    group by all
)

select
    ordered_at::date || '-' || customer_id[2:] || '-buying' as visit,
    ordered_at - interval 560 second as started_at,
    if(is_regular_online, 2 * customer_number + (chance(visit, 'device') < 0.5)::int, 600 + customer_number) as trade_device,
    'v' || trade_device as visitor_id,
    if(
        ordered_at::date = opened_on,
        pick(['direct', 'direct', 'paid'], chance(visit, 'origin')),
        pick(['direct', 'direct', 'direct', 'direct', 'email', 'organic', 'organic', 'paid'], chance(visit, 'origin'))
    ) as origin,
    1 as intent,
    customer_id as account,
    order_id,
    order_value
from orders
inner join accounts using (customer_id)
where ordered_at::date = opened_on or (is_regular_online or opened_on is not null) and chance(order_id, 'online') < 0.7;
