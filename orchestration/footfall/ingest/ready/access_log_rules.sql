-- Which requests of an access log are for pages, and how their text is kept without the client's address.
create macro is_address(text) as regexp_full_match(text, '(\d{{1,3}}(\.\d{{1,3}}){{3}}|[0-9a-fA-F.]*(:[0-9a-fA-F.]*){{2,}}(%\w+)?),?');

create macro why_no_page(request, status) as
    case
        when status >= '400' then 'error'
        when status >= '300' and status <> '304' then 'redirect'
        when not starts_with(request, 'GET ') then 'other method'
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
        ) then 'probe'
    end;

-- Some sites put the client's address into a link. Servers write other bytes than ASCII as \xHH.
create macro as_link(text, client) as
    case
        when text in ('-', '') then null
        when contains(text, '\') or contains(text, client)
            then replace(replace(text, '\x', '%'), if(is_address(client), client, chr(0)), 'address')
        else text
    end;

create macro single_slash(target) as if(target ^@ '//', '/' || ltrim(target, '/'), target);

-- A reject keeps its time and request. What comes before them goes, and so does anything shaped like an address.
create or replace macro kept_of(content) as
    regexp_replace(
        regexp_replace(coalesce(try(content ->> 'access_log_line'), content), '^[^\["]+', '(client) '),
        '\d{{1,3}}(\.\d{{1,3}}){{2,3}}|[0-9a-fA-F:]*::[0-9a-fA-F:]*|([0-9a-fA-F]{{1,4}}:){{4,}}[0-9a-fA-F]*', '(address)', 'g'
    );
