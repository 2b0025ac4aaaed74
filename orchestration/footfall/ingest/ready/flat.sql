-- What the scripts of flat tables share.
create table mapped.hints (hint varchar);

create macro counted(number, thing) as format('{{:,}} {{}}{{}}', number::bigint, thing, if(number = 1, '', 's'));

-- Lower case, with letters only: `Partially refunded` and `partially_refunded` are one word.
create macro word(status) as regexp_replace(lower(status), '[^a-z]', '', 'g');

-- Exports do not say when a sale last changed. But it only ever moves on, from pending to paid to ended, and refunds
-- only grow, so this made-up time lets the later export win whichever is read first. It starts from the minute,
-- since spreadsheets drop the seconds.
create macro as_far_as(ordered_at, step, given_back) as
    make_timestamptz(epoch_us(ordered_at) // 60000000 * 60000000 + (given_back::double * 100)::bigint * 16 + step);

-- A line that could not be split into cells may hold an address or a phone number anywhere but in its first.
create macro kept_of(content) as
    if(starts_with(content, '{{"') and json_valid(content), content, regexp_extract(content, '^[^,;\t|]{{0,40}}') || '…');
