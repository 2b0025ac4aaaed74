-- Every value is a hash of its own identity, so a later run repeats the earlier days exactly.
create macro chance(key, salt) as (hash(key, salt) % 1000003) / 1000003;
create macro pick(options, share) as options[1 + floor(share * length(options))::int];
-- 1 on average, highest on the given day of the year.
create macro season(day, peak, swing) as 1 + swing * cos(2 * pi() * (dayofyear(day) - peak) / 365);

create table ranges as
from (
    values
    (0, 'Planters', 120, 0.45, 24, 0.42, ['Terracotta pot', 'Zinc trough', 'Hanging basket', 'Raised bed']),
    (1, 'Tools', 110, 0.25, 32, 0.27, ['Spade', 'Pruning shears', 'Leaf rake', 'Hand trowel']),
    (2, 'Watering', 195, 0.55, 28, 0.24, ['Hose reel', 'Watering can', 'Drip kit', 'Rain barrel']),
    (3, 'Furniture', 150, 0.50, 140, 0.36, ['Bistro chair', 'Teak bench', 'Parasol', 'Folding table']),
    (4, 'Lighting', 335, 0.60, 38, 0.45, ['String lights', 'Lantern', 'Solar stake', 'Fire bowl']),
    (5, 'Soil and feed', 95, 0.30, 9, 0.16, ['Potting mix', 'Bark mulch', 'Tomato feed', 'Lawn seed'])
) as ranges (range_number, category, peak, swing, price, margin, things);

create table catalogue as
select
    n as product_number,
    'P' || (1000 + n) as product_id,
    things[1 + n // 6 % 4] || ', ' || ['small', 'medium', 'large'][1 + n // 24] as product_name,
    '/products/' || replace(lower(things[1 + n // 6 % 4]), ' ', '-') as page,
    category,
    peak,
    swing,
    round(price * (0.7 + 0.3 * (n // 24)) * (0.8 + 0.4 * chance(n, 'price')), 2)::decimal(10, 2) as list_price,
    round(list_price * (0.92 - margin) * (0.94 + 0.12 * chance(n, 'cost')), 2)::decimal(10, 2) as unit_cost
from range(72) as numbers (n)
inner join ranges on n % 6 = range_number;

create table products as
select product_id, product_name, category, unit_cost from catalogue
union all
select 'FREIGHT', 'Freight', 'Services', null;

create table accounts as
select
    n as customer_number,
    'C' || (10000 + n) as customer_id,
    ['Garden centre', 'Landscaper', 'Hardware store', 'Florist', 'Online shop'][1 + n % 5] as customer_group,
    ['Alder', 'Birch', 'Cedar', 'Elm', 'Fern', 'Hazel', 'Ivy', 'Juniper', 'Larch', 'Maple', 'Oak', 'Willow'][1 + n // 5 % 12]
    || ['brook', 'field', 'gate', 'hill', 'wood'][1 + n // 60] || ' '
    || ['Garden Centre', 'Landscapes', 'Hardware', 'Flowers', 'Direct'][1 + n % 5] as name,
    pick(['DE', 'DE', 'DE', 'NL', 'FR', 'AT', 'DK'], chance(n, 'country')) as country,
    -- A few large customers and a long tail.
    0.03 + 0.5 * chance(n, 'size') ** 4 as orders_per_day,
    -- Most are steady; some start up and grow fast, and some fade away.
    case when chance(n, 'fate') < 0.14 then 5.5 when chance(n, 'fate') < 0.28 then -3.4 else chance(n, 'drift') * 1.6 - 0.1 end
        as growth,
    -- Large customers have bargained for better terms, and most buy one range elsewhere.
    round(0.02 + 0.1 * chance(n, 'terms') + 0.08 * chance(n, 'size') ** 4, 2) as discount_share,
    n // 5 % 7 as range_bought_elsewhere,
    -- A few found the company on the web in the last months. Of the others, a third use the web shop.
    case when chance(n, 'fate') < 0.06 then getvariable('anchor') - 3 - (105 * chance(n, 'opened'))::int end as opened_on,
    opened_on is null and chance(n, 'online') < 0.33 as is_regular_online
from range(300) as numbers (n);

create table contacts as
select customer_id as contact_id, name, lower(customer_id) || '@example.com' as email, customer_group, country from accounts;

create table goals as
from (values ('Newsletter signup', 10), ('Added to basket', 5), ('Quote requested', 50), ('Order placed', 100))
    as goals (name, engagement_value);

create table campaigns as
from (
    values
    ('brand-search', 'Always on'), ('trade-newsletter', 'Always on'), ('new-season', 'Seasonal'), ('clearance', 'Seasonal'),
    ('garden-wholesale', 'Prospecting'), ('competitor-names', 'Prospecting')
) as campaigns (campaign, campaign_group);

create table experience_definitions as
from (
    values
    ('quote-form', 'Shorter quote form', 'experiment', 'live', ['long', 'short']),
    ('product-photos', 'Larger product photos', 'experiment', 'live', ['control', 'large']),
    ('trade-banner', 'Banner for trade customers', 'personalisation', 'paused', ['off', 'on'])
) as definitions (experience_id, name, type, status, variants);
