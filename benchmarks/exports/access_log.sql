-- A combined log in which half of the requests are for pages.
create macro pick(id, topic, choices) as (hash(id, topic, {seed}) % choices)::bigint;

copy (
    with requests as (
        select n, pick(n // 12, 'client', {rows} // 20) as client, pick(n, 'kind', 100) as kind
        from range({rows}) as numbers (n)
    )

    select
        format(
            '10.{{}}.{{}}.{{}} - - [{{}} +0000] "GET {{}} HTTP/1.1" {{}} {{}} "{{}}" "{{}}"',
            client // 65536, client // 256 % 256, client % 256,
            strftime(timestamp '2026-09-01' + to_seconds(n * 7776000 // {rows}), '%d/%b/%Y:%H:%M:%S'),
            if(kind < 55, '/products/' || pick(n, 'page', 2000), '/images/' || pick(n, 'image', 5000) || '.jpg'),
            case when kind < 2 then 404 when kind < 5 then 301 when kind < 10 then 304 else 200 end,
            pick(n, 'bytes', 90000),
            if(n % 12 = 0, 'https://www.google.com/', 'https://shop.example/products/' || pick(n - 1, 'page', 2000)),
            'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/'
            || 100 + client % 40 || '.0.0.0 Safari/537.36'
        )
    from requests
) to '{path}' (format csv, header false, quote '');
