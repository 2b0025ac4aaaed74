-- Apache's and nginx's combined format:  client - user [time] "request" status bytes "referrer" "user agent"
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

split as (select _row_id, _problem, string_split(line, '"') as parts from unescaped),

checked as (
    select
        *,
        coalesce(_problem, if(
            regexp_full_match(parts[1], '[^\[ ][^\[]* [^\[]+ \[[^\[\]]+\] ') and if(
                len(parts) = 3,
                regexp_full_match(parts[3], ' \d{{3}} (\d+|-)( [^\[]*)?'),
                regexp_full_match(parts[3], ' \d{{3}} (\d+|-) ') and parts[5] = ' ' and (parts[7] = '' or parts[7] ^@ ' ')
            ),
            null,
            'is not a whole line of the combined or common log format'
        )) as fault
    from split
),

judged as (select *, case when fault is null then why_no_page(parts[2], parts[3][2:4]) end as passed_over_as from checked),

opened as (
    select
        _row_id, fault, passed_over_as,
        case when fault is null and passed_over_as is null then string_split(parts[1], ' [') end as opening,
        parts[2] as request, parts[4] as referrer, parts[6] as agent, parts[8] as forwarded_for
    from judged
),

worded as (select *, string_split(opening[1], ' ') as words, rtrim(opening[2], '] ') as time from opened),

identified as (
    select
        *,
        case
            when opening is null then null
            -- nginx's packaged format ends with X-Forwarded-For, which names the client behind a proxy.
            when forwarded_for <> '-' and is_address(split_part(forwarded_for, ',', 1)) then split_part(forwarded_for, ',', 1)
            when len(words) = 3 then words[1]
            -- Before the client there may be a virtual host, and after it the proxies that it came through.
            else coalesce([rtrim(one, ',') for one in words if is_address(one)][1], words[-3])
        end as client,
        coalesce(
            try_strptime(time, '%d/%b/%Y:%H:%M:%S %z'),
            try_strptime(time, '%d/%b/%Y:%H:%M:%S.%f %z'),
            case when time like '____-__-__T%' then try_cast(time as timestamptz) end
        ) as occurred_at
    from worded
)

select
    _row_id,
    passed_over_as,
    occurred_at,
    coalesce(fault, if(client is not null and occurred_at is null, 'its time cannot be read', null)) as _fault,
    -- Keyed, since a plain hash of an address is undone by trying them all.
    case when client is not null then sha256(concat(getvariable('salt'), client, ' ', agent))[:20] end as visitor_id,
    case
        when len(words) = 4 and words[2] <> '-' and regexp_full_match(words[1], '([\w-]+\.)+[a-zA-Z]+(:\d+)?')
            then regexp_replace(lower(words[1]), '^www\.|:\d+$', '', 'g')
    end as site,
    case when client is not null then as_link(single_slash(split_part(request, ' ', 2)), client) end as page,
    case when client is not null then as_link(referrer, client) end as referrer,
    case
        when client is null then null
        when agent in ('', '-') then '-'
        else as_link(if(contains(agent, '\'), replace(agent, '\x22', '"'), agent), client)
    end as user_agent,
    case when passed_over_as = 'asset' and _row_id & 4294967295 < 2000 then host(referrer) end as _embedding_host
from identified;

create view mapped.events as select * exclude (passed_over_as) from requests where passed_over_as is null;

insert into mapped.hints
select
    'Passed over ' || counted(sum(lines), 'request') || ' for no page: '
    || string_agg(
        counted(lines, passed_over_as) || if(passed_over_as = 'other method', ' than GET', ''), ', '
        order by lines desc, passed_over_as
    ) || '.'
from (select passed_over_as, count(*) as lines from requests where passed_over_as is not null group by all)
having count(*) > 0;

-- A log does not say which site it is of, so a visit that goes on after a pause would be that site's referral.
insert into mapped.hints
select 'If ' || mode(_embedding_host) || ' is your site, add it to own_hosts, or its links count as referrals.'
from requests
having count(site) = 0 and not getvariable('has_own_hosts') and not is_address(mode(_embedding_host));
