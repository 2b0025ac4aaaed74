-- Apache's and nginx's combined format:  client - user [time] "request" status bytes "referrer" "user agent"
create macro is_address(text) as regexp_full_match(text, '(\d{{1,3}}(\.\d{{1,3}}){{3}}|[0-9a-fA-F.]*(:[0-9a-fA-F.]*){{2,}}(%\w+)?),?');

create macro why_no_page(request, status) as
    case
        when status >= '400' then 'error'
        when status >= '300' and status <> '304' then 'redirect'
        when not starts_with(request, 'GET ') then 'request other than GET'
        when regexp_matches(
            request,
            '(?i)^GET [^? ]*\.(css|[cm]?js|map|json|webmanifest|xml|xsl|rss|atom|rdf|txt|csv|md|png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?'
            || '|xbm|heic|woff2?|[ot]tf|eot|mp[34g]|mpeg|m4[asv]|m3u8|ts|vtt|webm|og[agv]|wav|flac|mov|avi|flv|swf|wasm|pdf|e?ps|epub'
            || '|docx?|xlsx?|pptx?|od[pst]|ics|zip|t?gz|bz2|xz|tar|7z|rar|jar|gem|deb|rpm|apk|dmg|exe|msi|iso|bin)([?;#% ]|$)'
            || '|^GET /(_next|_nuxt|static|assets|wp-content|wp-includes|cdn-cgi)/'
        ) then 'asset'
        when status not in ('200', '304') or not starts_with(request, 'GET /') or regexp_matches(
            request,
            '(?i)^GET /+(api/|(wp-json|graphql|socket\.io|health|healthz|health[-_]?check|livez|readyz|ping|metrics|actuator'
            || '|server-status|nginx[-_]status)/?([? ]|$)|(wp-json|actuator|socket\.io)/)'
            || '|^GET [^? ]*(/\.|/(wp-login|wp-cron|wp-config|xmlrpc|admin-ajax|phpinfo)\.php|/(feed|rss|atom)/?([? ]|$)'
            || '|\.(env|sql|bak|ini|ya?ml|conf|log)([? ]|$))'
        ) then 'probe or call by a program'
    end;

-- Some sites put the client's address into a link. Servers write other bytes than ASCII as \xHH.
create macro as_link(text, client) as
    case
        when text in ('-', '') then null
        when contains(text, '\') or contains(text, client)
            then replace(replace(text, '\x', '%'), if(is_address(client), client, chr(0)), 'address')
        else text
    end;

create table requests as
with unescaped as (
    select
        _row_id,
        _problem,
        -- Apache writes a quote as \" where nginx has \x22, and an empty user as "".
        if(
            contains(line, '\') or contains(line, '"" ['),
            replace(replace(replace(line, '\\', '\x5C'), '\"', '\x22'), ' "" [', ' - ['),
            line
        ) as line
    from records
),

split as (
    select
        _row_id,
        coalesce(_problem, case
            when not regexp_full_match(line, '[^"\[ ][^"\[]* [^"\[]+ \[[^"\[\]]+\] "[^"]*" \d{{3}} (\d+|-)( "[^"]*" "[^"]*"([^\[]*| .*)| [^"]*)?')
                then 'is not a whole line of the combined or common log format'
        end) as fault,
        string_split(line, '"') as parts,
        case when fault is null then why_no_page(parts[2], parts[3][2:4]) end as passed_over_as
    from unescaped
),

opened as (
    select
        *,
        case when fault is null and passed_over_as is null then string_split(parts[1], ' [') end as opening,
        string_split(opening[1], ' ') as words,
        -- Before the client there may be a virtual host, and after it the proxies that it came through.
        if(len(words) = 3, words[1], coalesce([rtrim(one, ',') for one in words if is_address(one)][1], words[-3])) as peer,
        -- nginx's packaged format ends with X-Forwarded-For, which names the client behind a proxy.
        case when opening is not null and parts[8] <> '-' then split_part(parts[8], ',', 1) end as forwarded,
        if(is_address(forwarded), forwarded, peer) as client,
        opening[2][:-3] as time
    from split
)

select
    _row_id,
    passed_over_as,
    coalesce(try_strptime(time, '%d/%b/%Y:%H:%M:%S %z'), instant(regexp_replace(time, '^(\d+/\w+/\d+):', '\1 '))) as occurred_at,
    coalesce(fault, if(opening is not null and occurred_at is null, 'its time cannot be read', null)) as _fault,
    -- Keyed, since a plain hash of an address is undone by trying them all.
    case when opening is not null then sha256(concat(getvariable('salt'), client, ' ', parts[6]))[:20] end as visitor_id,
    case
        when len(words) = 4 and words[1] <> peer and regexp_full_match(words[1], '[\w-]+(\.[\w-]+)*\.[a-zA-Z]+(:\d+)?')
            then regexp_replace(lower(words[1]), '^www\.|:\d+$', '', 'g')
    end as site,
    case when opening is not null then as_link('/' || ltrim(split_part(parts[2], ' ', 2), '/'), client) end as page,
    case when opening is not null then as_link(parts[4], client) end as referrer,
    case when opening is not null then if(parts[6] in ('', '-'), '-', as_link(replace(parts[6], '\x22', '"'), client)) end as user_agent
from opened;

create view mapped.events as select * exclude (passed_over_as) from requests where passed_over_as is null;

insert into mapped.hints
select
    'Passed over ' || counted(sum(lines), 'request') || ' for no page: '
    || string_agg(format('{{}} {{:,}}', passed_over_as, lines), ', ' order by lines desc, passed_over_as) || '.'
from (select passed_over_as, count(*) as lines from requests where passed_over_as is not null group by all)
having count(*) > 0;

-- A reject keeps its time and request. What stands before them goes, and so does anything shaped like an address.
create or replace macro kept_of(content) as
    regexp_replace(
        regexp_replace(coalesce(try(content ->> 'access_log_line'), content), '^[^\["]+', '(client) '),
        '\d{{1,3}}(\.\d{{1,3}}){{2,3}}|[0-9a-fA-F:]*::[0-9a-fA-F:]*|([0-9a-fA-F]{{1,4}}:){{4,}}[0-9a-fA-F]*', '(address)', 'g'
    );
