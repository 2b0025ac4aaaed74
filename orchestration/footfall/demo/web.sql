create table visits as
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

create table steps as
with chosen as (
    select visits.*, catalogue.page as product_page, '/ranges/' || replace(lower(category), ' ', '-') as range_page, product_name
    from visits
    inner join catalogue on product_number = floor(24 * chance(visit, 'product') ** 1.6)
)

select chosen.*, step, type, page, name
from chosen,
    lateral (
        values
        (0, origin in ('direct', 'referral', 'paid') or chance(visit, 'home') < 0.3, 'page_view', '/', null),
        (1, origin not in ('direct', 'referral', 'paid') or intent > 0.36, 'page_view', range_page, null),
        (2, intent > 0.42 and chance(visit, 'search') < 0.2, 'search', range_page, lower(split_part(product_name, ',', 1))),
        (3, intent > 0.48, 'page_view', product_page, null),
        (4, intent > 0.55 and chance(visit, 'sheet') < 0.2, 'download', product_page, 'price-list.pdf'),
        (5, intent > 0.55 and chance(visit, 'more') < 0.3, 'page_view', '/delivery', null),
        (6, intent > 0.5 and trade_device is null and chance(visit, 'news') < 0.07, 'goal', product_page, 'Newsletter signup'),
        (7, intent > 0.88 and trade_device is null, 'page_view', '/quote', null),
        (8, intent > 0.96 and trade_device is null, 'goal', '/quote', 'Quote requested'),
        (9, intent > 0.7 and trade_device is not null, 'goal', product_page, 'Added to basket'),
        (10, intent > 0.72 and trade_device is not null, 'page_view', '/basket', null),
        (11, intent > 0.8 and trade_device is not null, 'identify', '/basket', null),
        (12, intent > 0.8 and trade_device is not null, 'page_view', '/checkout', null),
        (13, intent > 0.87 and trade_device is not null, 'goal', '/checkout', 'Order placed'),
        (14, intent > 0.87 and trade_device is not null, 'outcome', '/checkout', 'Web order'),
        (15, intent > 0.87 and trade_device is not null, 'page_view', '/thank-you', null)
    ) as funnel (step, is_taken, type, page, name)
where is_taken;

create table events as
select
    started_at + to_seconds((step * 40 + 35 * chance(visit, step))::int) as occurred_at,
    visit || '-' || step as event_id,
    visitor_id,
    case when step >= 11 then 'C' || (10000 + trade_device // 2) end as contact_id,
    type,
    if(hash(visitor_id) % 4 = 0, 'shop-nl', 'shop-de') as site,
    page || case
        when step > min(step) over (partition by visit) then ''
        when origin = 'paid' then '?gclid=' || md5(visit)[:10] || '&utm_source=google&utm_campaign=brand-search'
        when origin = 'email' then '?utm_source=newsletter&utm_medium=email&utm_campaign=trade-newsletter'
        when origin = 'social' then '?utm_source=instagram&utm_medium=social&utm_campaign=' || burst_campaign
        else ''
    end as page,
    name,
    case when type = 'outcome' then round(90 + 900 * chance(visit, 'value') ** 2, 2)::decimal(10, 2) end as monetary_value,
    case
        when step > min(step) over (partition by visit) then 'https://shop.example.com/'
        when origin in ('organic', 'paid')
            then pick(['https://www.google.com/', 'https://www.google.de/', 'https://www.bing.com/'], chance(visit, 'engine') ** 2)
        when origin = 'social' then 'https://l.instagram.com/'
        when origin = 'referral'
            then pick(['https://garden-forum.example/', 'https://trade-fair.example/exhibitors'], chance(visit, 'site'))
    end as referrer,
    if(site = 'shop-nl', pick(['NL', 'NL', 'BE'], chance(visitor_id, 'country')), pick(['DE', 'DE', 'DE', 'AT', 'CH'], chance(visitor_id, 'country')))
        as country,
    if(site = 'shop-nl', 'nl', 'de') as language,
    case
        when trade_device is null and chance(visitor_id, 'bot') < 0.03 then 'Mozilla/5.0 (compatible; Googlebot/2.1)'
        else pick([
            'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36',
            'Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1',
            'Mozilla/5.0 (Linux; Android 15; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Mobile Safari/537.36',
            'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15',
            'Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0',
            'Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1'
        ], chance(visitor_id, 'agent') ** 1.5)
    end as user_agent
from steps;
