-- Each visit's campaign, browser and variants, and whether it ends in an order.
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
