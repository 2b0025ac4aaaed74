-- An export lacks what gave some events away: their address, or a part of their URL. And it may hold a cell as a hash.
insert into subjects
select 'event', unnest([visitor_id, moment, moment || ' ' || coalesce(event_id, 'event-' || _row_id)]), false
from (select *, visitor_id || ' ' || epoch_us(occurred_at) as moment from ({events}))
where visitor_id not in (select value from subjects where kind in ('visitor', 'device'))
union
select 'cell', lower(value), with_orders from recognised where starts_with(trait, {mention})
union
select 'cell', lower(name), with_orders from searched_names
