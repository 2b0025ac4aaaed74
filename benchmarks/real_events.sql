-- The plain events in `rows` as a tracker sends them: with full URLs, referrers and 20,000 user agents, and with no
-- channel, campaign, referring site, device or browser. Half of the visits arrive with tags or a click id.
with visits as (
    select
        *,
        hash(event_id) as luck,
        coalesce(occurred_at - lag(occurred_at) over in_order > interval 30 minutes, true) as is_landing,
        'https://www.' || site || '.example' as host,
        'offer_' || hash(event_id || 'offer') % 200 as offer,
        md5(event_id) || md5(event_id || 'click') as click_id,
        -- Half of the visitors share a few common agents.
        if(hash(visitor_id || 'common') % 2 = 0, hash(visitor_id) % 100, hash(visitor_id) % 20000) as agent
    from (select distinct event_id, occurred_at, visitor_id, site, page, channel, referring_site from rows)
    window in_order as (partition by visitor_id order by occurred_at, event_id)
),

pages as (
    select
        *,
        host || '/collections/' || ['garden', 'kitchen-and-dining', 'sale', 'caf%C3%A9'][1 + (hash(page) % 61 // 20)::int]
        || page || '-' || left(md5(page), 12) || if(hash(page || '/') % 3 = 0, '/', '')
        || case
            when not is_landing then case luck % 20
                when 0 then '?page=' || 2 + luck // 20 % 3
                when 1 then '?colour=dark+green&size=' || luck // 20 % 3
                when 2 then '#reviews'
                else ''
            end
            when channel = 'paid' and luck % 2 = 0 then '?gad_source=1&gclid=' || click_id
            when channel = 'paid' then '?utm_source=bing&utm_medium=cpc&utm_campaign=' || offer
                || '&utm_term=garden%20chairs&msclkid=' || left(click_id, 32)
            when channel = 'email' then '?utm_source=newsletter&utm_medium=email&utm_campaign=' || offer
                || '&utm_content=button&mc_eid=' || left(click_id, 10)
            when channel = 'social' and luck % 2 = 0 then '?fbclid=' || click_id
            when channel = 'social' then '?utm_source=instagram&utm_medium=social&utm_campaign=Spring%20' || offer
            else ''
        end as url
    from visits
),

tracked as (
    select
        event_id,
        url,
        case
            when not is_landing then lag(split_part(url, '#', 1)) over (partition by visitor_id order by occurred_at, event_id)
            when channel = 'organic' then ['https://www.google.com/', 'https://www.google.de/', 'https://duckduckgo.com/'][1 + (luck % 3)::int]
            when channel = 'paid' then if(luck % 2 = 0, 'https://www.google.com/', 'https://www.bing.com/')
            when channel = 'social' then if(luck % 2 = 0, 'https://l.facebook.com/', 'https://l.instagram.com/')
            when channel = 'email' and luck % 3 = 0 then 'android-app://com.google.android.gm/'
            when channel = 'referral' then 'https://' || coalesce(referring_site, 'blog.example') || '/posts/' || luck % 500
        end as referrer,
        -- No two agents have the same `build`.
        (100 + agent // 10 % 40) || '.0.' || (5000 + agent // 10) || '.' || agent % 10 as build,
        ' AppleWebKit/537.36 (KHTML, like Gecko) Chrome/' || build as chrome,
        ' AppleWebKit/605.1.15 (KHTML, like Gecko) ' as webkit,
        'Mozilla/5.0 (' || case
            when agent % 100 = 99 then 'compatible; Googlebot/2.1; +http://www.google.com/bot.html) Chrome/' || build
            when agent % 10 < 2 then 'Windows NT 10.0; Win64; x64)' || chrome || ' Safari/537.36' || if(agent % 10 = 0, '', ' Edg/' || build)
            when agent % 10 = 2 then 'Macintosh; Intel Mac OS X 10_15_7)' || chrome || ' Safari/537.36'
            when agent % 10 = 3 then 'X11; Linux x86_64; rv:' || build || ') Gecko/20100101 Firefox/' || build
            when agent % 10 = 4 then 'iPhone; CPU iPhone OS 17_' || agent % 7 || ' like Mac OS X)' || webkit
                || 'Version/17.' || agent // 10 || ' Mobile/15E148 Safari/604.1'
            when agent % 10 = 5 then 'iPhone; CPU iPhone OS 18_' || agent % 7 || ' like Mac OS X)' || webkit
                || 'Mobile/22B91 Instagram ' || build || ' (iPhone15,3; iOS 18_1; en_US; en; scale=3.00; 1290x2796)'
            when agent % 10 = 6 then 'iPad; CPU OS 17_' || agent % 7 || ' like Mac OS X)' || webkit
                || 'CriOS/' || build || ' Mobile/15E148 Safari/604.1'
            else 'Linux; Android ' || 10 + agent % 6 || '; '
                || ['SM-S918B', 'Pixel 8', 'K', 'Redmi Note 12', 'moto g54 5G', 'SM-A546E', 'CPH2451'][1 + (agent % 7)::int]
                || if(agent % 10 = 7, ' Build/UP1A.231005.007; wv)', ')') || chrome || ' Mobile Safari/537.36'
        end as user_agent
    from pages
)

select rows.* exclude (channel, campaign, referring_site, device, browser) replace (url as page), referrer, user_agent
from rows inner join tracked using (event_id)
order by occurred_at
