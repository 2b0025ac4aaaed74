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

create table visits as
with everyone as (
    select browsing.*, customer_id as account
    from browsing
    left join accounts on is_regular_online and trade_device // 2 = customer_number
    union all by name
    from buying
    union all by name
    -- A new customer looks around some days before the first order.
    select
        opened_on || '-' || customer_number || '-first' as visit,
        opened_on - 2 - (6 * chance(visit, 'days'))::int + interval 11 hour as started_at,
        'v' || (600 + customer_number) as visitor_id,
        pick(['paid', 'paid', 'paid', 'organic', 'referral'], chance(visit, 'origin')) as origin,
        0.6 as intent
    from accounts
    where opened_on is not null
)

select
    *,
    case
        when origin = 'email' then 'trade-newsletter'
        when origin = 'social' then burst_campaign
        when origin <> 'paid' then null
        when visit like '%first' then 'garden-wholesale'
        when chance(visit, 'keyword') < if(order_id is null, 0.3, 0.04) then 'competitor-names'
        when chance(visit, 'keyword') < if(order_id is null, 0.65, 0.2) then 'garden-wholesale'
        else 'brand-search'
    end as campaign,
    pick([
        'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36',
        'Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1',
        'Mozilla/5.0 (Linux; Android 15; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Mobile Safari/537.36',
        'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15',
        'Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0',
        'Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1'
    ], chance(visitor_id, 'agent') ** 1.5) as browser,
    -- The checkout works badly on phones.
    order_id is not null and (not regexp_matches(browser, 'iPhone|Android') or chance(visit, 'checkout') < 0.35) as is_ordered,
    -- The short quote form brings more requests. The larger photos change nothing.
    case when started_at >= getvariable('anchor') - 89 then pick(['long', 'short'], chance(visitor_id, 'form')) end as quote_form,
    case when started_at >= getvariable('anchor') - 44 then pick(
        ['control', 'large'],
        chance(if(trade_device < 600, 'account ' || trade_device // 2, visitor_id), 'photos')
    ) end as photos
from everyone;

create table ad_spend as
with clicked as (
    select started_at::date as spend_date, origin as channel, campaign, count(*) as visits
    from visits
    where origin in ('paid', 'social')
    group by all
)

select
    spend_date,
    if(channel = 'paid', 'google', 'instagram') as source,
    channel,
    campaign,
    -- Some who click leave before the page has loaded.
    ceil(visits * 1.15)::int as clicks,
    (clicks / click_rate * (0.85 + 0.3 * chance(spend_date, campaign)))::int as impressions,
    round(clicks * click_price * (0.9 + 0.2 * chance(campaign, spend_date)), 2)::decimal(10, 2) as spend,
    'EUR' as currency
from clicked
inner join (
    values
    ('brand-search', 2.1, 0.14), ('garden-wholesale', 2.6, 0.05), ('competitor-names', 4.4, 0.02),
    ('new-season', 2.2, 0.009), ('clearance', 1.9, 0.012)
) as prices (campaign, click_price, click_rate) using (campaign);
