create temp table touched_visitors as
with touched as (
    select visitor_id, min(added_at) as added_at, min(removed_at) as removed_at
    from (
        select visitor_id, occurred_at as added_at, null as removed_at from rows_added
        union all
        select visitor_id, null, occurred_at from rows_removed
    )
    group by visitor_id
),

stored as (
    select visitor_id, min(occurred_at) as first_at
    from ({stored}) semi join touched using (visitor_id)
    group by visitor_id
)

select *, coalesce(added_at < first_at, first_at is null) as is_earlier
from touched
left join stored using (visitor_id);

create temp view lost_firsts as
select visitor_id from touched_visitors where removed_at <= first_at and coalesce(added_at > first_at, true);

create temp table moved_firsts as
select first_at as occurred_at from touched_visitors where added_at < first_at;
