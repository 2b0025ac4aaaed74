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
        (8, intent > if(quote_form = 'short', 0.944, 0.96) and trade_device is null, 'goal', '/quote', 'Quote requested'),
        (9, intent > 0.7 and trade_device is not null, 'goal', product_page, 'Added to basket'),
        (10, intent > 0.72 and trade_device is not null, 'page_view', '/basket', null),
        (11, intent > 0.8 and account is not null, 'identify', '/basket', null),
        (12, intent > 0.87 and account is not null, 'page_view', '/checkout', null),
        (13, is_ordered, 'goal', '/checkout', 'Order placed'),
        (14, is_ordered, 'outcome', '/checkout', 'Web order'),
        (15, is_ordered, 'page_view', '/thank-you', null)
    ) as funnel (step, is_taken, type, page, name)
where is_taken;

create table events as
select
    started_at + to_seconds((step * 40 + 35 * chance(visit, step))::int) as occurred_at,
    visit || '-' || step as event_id,
    visitor_id,
    case when step >= 11 then account end as contact_id,
    type,
    if(hash(visitor_id) % 4 = 0, 'shop-nl', 'shop-de') as site,
    page || case
        when step > min(step) over (partition by visit) then ''
        when origin = 'paid' then '?gclid=' || md5(visit)[:10] || '&utm_source=google&utm_campaign=' || campaign
        when origin = 'email' then '?utm_source=newsletter&utm_medium=email&utm_campaign=' || campaign
        when origin = 'social' then '?utm_source=instagram&utm_medium=social&utm_campaign=' || campaign
        else ''
    end as page,
    name,
    case when type = 'outcome' then order_value::decimal(10, 2) end as monetary_value,
    case when type = 'outcome' then order_id end as order_id,
    case step when 3 then photos when 7 then quote_form end as variant,
    case when variant is not null then if(step = 3, 'product-photos', 'quote-form') end as experience_id,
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
        else browser
    end as user_agent
from steps;
