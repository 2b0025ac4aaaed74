-- Readers of amounts and their currencies.

create or replace macro currency_sign(cell) as regexp_extract(cell, '{currency_sign}');

create or replace macro currency_code(cell) as
    if(
        strlen(cell) = 3,
        upper(cell),
        translate(
            upper(nfc_normalize(rtrim(cell, '.'))), 'ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
        )
    );

-- Digits and marks alone, with a leading minus for any of the ways to write one.
create or replace macro bare_number(cell) as
    regexp_replace(
        regexp_replace(
            translate(regexp_replace(cell, '{currency_sign}', ''), e'−– \'’' || chr(160) || chr(8239) || chr(8201), '--'),
            '^\(-?(.*)\)$|^([^-]+)-$', '-\1\2'
        ),
        '^\+|^-$', ''
    );

create or replace macro fits_point(bare) as
    regexp_full_match(bare, '-?((\d+|[1-9]\d{{0,2}}(,\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})(\.\d*)?|\.\d+)([eE][-+]?\d+)?');

create or replace macro swap_marks(bare) as translate(bare, '.,', ',.');

create or replace macro plain_number(cell, has_decimal_comma) as
    [if(has_decimal_comma, swap_marks(bare_number(cell)), bare_number(cell))].apply(
        lambda bare: case when fits_point(bare) then replace(bare, ',', '') end
    )[1];

-- For the SQL of mappings. It is wide enough to be multiplied.
create or replace macro number(cell, mark := '.') as
    try_cast(
        if(
            regexp_full_match(cell::varchar, if(mark = ',', '-?\d+', '-?\d+(\.\d+)?')),
            cell::varchar,
            plain_number(tidy(cell::varchar), mark = ',')
        ) as decimal(24, 6)
    );

create or replace macro whole_number(number) as
    [number].apply(lambda n: case when n = trunc(n) then try_cast(n as bigint) end)[1];

-- Whether it has digits beyond the places that the type `number` keeps.
create or replace macro has_more_places(cell) as
    if(
        regexp_matches(cell, '\d[eE]-\d'),
        [try_cast(replace(cell, ',', '.') as decimal(38, 30))].apply(
            lambda n: n <> round(n, {places}) or (n = 0 and regexp_matches(cell, '[1-9].*[eE]'))
        )[1],
        regexp_matches(cell, '[.,]\d{{{places}}}0*[1-9]\d*($|[^\deE])')
    );
