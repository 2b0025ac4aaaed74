create or replace temp view old_rows as select *, _row_id >> 32 as _delivery from ({old_rows});

create or replace temp view new_rows as
select *, _row_id >> 32 as _delivery from ({new_rows}) where _delivery in (select new_id from changed_paths);

create or replace temp table overlapping as
-- A file without dates may cover any.
with spans as (
    select
        _delivery,
        is_new,
        coalesce(min(day), date '0001-01-01') as first_day,
        coalesce(max(day), date '9999-12-31') as last_day
    from (
        select _delivery, {day} as day, false as is_new from old_rows
        union all
        select _delivery, {day}, true from new_rows
    )
    group by _delivery, is_new
),

old_spans as (select _delivery as old_id, first_day, last_day from spans where not is_new),

new_spans as (select _delivery as new_id, first_day, last_day from spans where is_new)

select
    new_id,
    old_id,
    greatest(old_spans.first_day, new_spans.first_day) as shared_from,
    least(old_spans.last_day, new_spans.last_day) as shared_to
from changed_paths
inner join old_spans using (old_id)
inner join new_spans using (new_id)
where shared_from <= shared_to;

-- The earlier rows that a file does not state again. It is unclear what became of one that has no id, and of a line
-- without one whose order now has a line that it did not have.
create or replace temp view dropped_rows as
with old_keys as (
    select old_id, hash(_key) as key, _order, _is_anonymous, count(*) as row_count
    from (
        select _delivery as old_id, {key} as _key, {order} as _order, {is_anonymous} as _is_anonymous
        from old_rows
        where _delivery in (select old_id from overlapping)
    )
    group by all
),

new_keys as (
    select new_id, hash(_key) as key, _order, count(*) as row_count
    from (select _delivery as new_id, {key} as _key, {order} as _order from new_rows)
    group by all
),

gained as (
    select overlapping.new_id, overlapping.old_id, new_keys._order
    from overlapping
    inner join new_keys on overlapping.new_id = new_keys.new_id and new_keys._order is not null
    anti join old_keys on overlapping.old_id = old_keys.old_id and new_keys.key = old_keys.key
),

dropped as (
    select
        overlapping.*,
        old_keys.row_count - coalesce(new_keys.row_count, 0) as row_count,
        old_keys._is_anonymous or exists (
            from gained
            where gained.new_id = overlapping.new_id and gained.old_id = overlapping.old_id and gained._order = old_keys._order
        ) as is_unclear
    from overlapping
    inner join old_keys on overlapping.old_id = old_keys.old_id
    left join new_keys on overlapping.new_id = new_keys.new_id and old_keys.key = new_keys.key
    where new_keys.key is null or (old_keys._is_anonymous and new_keys.row_count < old_keys.row_count)
)

select new_id, sum(row_count)::bigint, bool_or(is_unclear), min(shared_from), max(shared_to)
from dropped
group by new_id, old_id
qualify row_number() over (partition by new_id order by bool_or(is_unclear) desc, old_id desc) = 1;
