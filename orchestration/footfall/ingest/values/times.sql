-- Readers of dates and times.

create or replace macro plausible(instant) as
    [instant].apply(
        lambda t: case when t >= timestamptz '{first_year}-01-01 00:00:00+00' and t < timestamptz '{end_year}-01-01 00:00:00+00' then t end
    )[1];

-- 20170825, an Excel day number, or seconds, milliseconds, microseconds or nanoseconds since 1970.
create or replace macro number_instant(n) as
    case
        when n between 19000101 and 21991231 then try_strptime(n::bigint::varchar, '%Y%m%d')::timestamptz
        -- Hours and minutes, as analytics tools write them. Read as times since 1970, they would lie in 2033 and 1976.
        when n between 20000101e2 and 20400101e2 then try_strptime(n::bigint::varchar, '%Y%m%d%H')::timestamptz
        when n between 20000101e4 and 20400101e4 then try_strptime(n::bigint::varchar, '%Y%m%d%H%M')::timestamptz
        when n between 19000101e6 and 21991232e6 then try_strptime(n::bigint::varchar, '%Y%m%d%H%M%S')::timestamptz
        when n between 10000 and 99999
            then (timestamp '1899-12-30' + to_seconds(round(n::double * 86400)::bigint))::timestamptz
        when n between 1e8 and 1e10 then make_timestamptz((n * 1000000)::bigint)
        when n between 1e11 and 1e13 then make_timestamptz((n * 1000)::bigint)
        when n between 1e14 and 1e16 then make_timestamptz(n::bigint)
        when n between 1e17 and 9e18 then make_timestamptz(n::bigint // 1000)
    end;

-- Drops a weekday, and a zone's name that follows an offset, and moves a year that follows the time.
create or replace macro plain_date(cell) as
    regexp_replace(
        regexp_replace(
            regexp_replace(lower(cell), '^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +|^''', ''),
            '([-+]\d\d:?\d\d|\dz) *(\(.*\)|\[.*\]|[a-z]{{2,5}})$', '\1'
        ),
        '^([a-z]{{3}} +\d\d?) (\d\d:\d\d.*) (\d{{4}})$', '\1 \3 \2'
    );

create or replace macro date_parts(cell) as
    regexp_extract(
        plain_date(cell),
        '^(\d{{1,4}}|\pL{{3,}})(?:st|nd|rd|th)?[-/., ]+(\d{{1,2}}|\pL{{3,}})(?:st|nd|rd|th)?[-/., ]+(\d{{1,4}})\.?'
        || '(?:(?:t|,? +(?:at +)?)(\d{{1,2}})(?:[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?)?'
        || '[ \x{{202f}}]*(?:([ap])\.?m\b\.?)? *[(\[]?([a-z]+(?:/[a-z_-]+)*)?[)\]]? *([-+]\d\d?(?::?\d\d)?)?)?$',
        ['first', 'second', 'third', 'hours', 'minutes', 'seconds', 'half', 'zone', 'shift']
    );

-- What DuckDB is to be told of the zone. Null for a name that is unknown, or has several meanings.
create or replace macro zone_suffix(zone, shift) as
    case
        when shift <> '' and zone in ('', 'z', 'utc', 'gmt') then regexp_replace(shift, '^(.)(\d)($|:)', '\10\2\3')
        when shift <> '' then null
        when zone = '' then ''
        when contains(zone, '/') then ' ' || zone
        else map({zone_names}, {zone_suffixes})[zone]
    end;

create or replace macro month_number(part) as
    coalesce(
        try_cast(part as integer),
        list_position(['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'], part[:3]),
        list_position(['jän', '', 'mär', '', 'mai', '', '', '', '', 'okt', '', 'dez'], part[:3])
    );

create or replace macro full_year(part) as
    case length(part) when 4 then part when 2 then if(part < '69', '20', '19') || part end;

create or replace macro spelled_instant(cell, is_day_first) as
    [date_parts(regexp_replace(cell, '^(\d{{4}})(\d\d)(\d\d)[T ](\d\d):?(\d\d):?', '\1-\2-\3 \4:\5:'))].apply(
        lambda p: try_cast(
            case
                when regexp_full_match(p.first, '\d{{4}}') then p.first || '-' || month_number(p.second) || '-' || p.third
                when p.second >= 'a' or (p.first < 'a' and is_day_first)
                    then full_year(p.third) || '-' || month_number(p.second) || '-' || p.first
                when p.first >= 'a' or not is_day_first
                    then full_year(p.third) || '-' || month_number(p.first) || '-' || p.second
            end
            || ' '
            || case
                when p.half = '' then coalesce(try_cast(p.hours as integer), 0)
                when try_cast(p.hours as integer) <= 12 then p.hours::integer % 12 + if(p.half = 'p', 12, 0)
            end
            || ':' || lpad(p.minutes, 2, '0') || ':' || if(p.seconds = '', '00', replace(p.seconds, ',', '.'))
            || zone_suffix(p.zone, p.shift)
            as timestamptz
        )
    )[1];

create or replace macro text_instant(cell, is_day_first) as
    coalesce(
        -- Not with an abbreviated zone: DuckDB takes BST for Bangladesh, and drops the minutes of UTC+05:30.
        case
            when cell like '____-__-__%' and not ends_with(cell, 'T') and not ends_with(cell, 't')
                and not contains(cell, 'C+') and not contains(cell, 'C-')
                then try(cast(cell as timestamptz))
        end,
        case
            when regexp_full_match(cell, '\d+([.,]\d+)?')
                then number_instant(try_cast(replace(cell, ',', '.') as decimal(30, 6)))
            when cell is not null then spelled_instant(cell, is_day_first)
        end
    );
