{{ config(schema='internal') }}

with recursive merged as (
    select
        contact_id,
        merged_into
    from {{ ref('int_contact_records') }}
    where merged_into <> contact_id
),

links as (
    select * from merged
    union all
    select distinct
        merged_into as contact_id,
        merged_into
    from merged
    where merged_into not in (select onward.contact_id from merged as onward)
),

-- Each round doubles the steps taken, so a chain of a million merges needs twenty. Every walk then stands at the
-- end of its chain or on a cycle, and a walk from there has seen the whole cycle.
walks as (
    select
        contact_id,
        merged_into as reached_id,
        contact_id as lowest_id,
        1::bigint as steps
    from links
    union all
    select
        walks.contact_id,
        onward.reached_id,
        least(walks.lowest_id, onward.lowest_id) as lowest_id,
        walks.steps * 2 as steps
    from walks
    inner join walks as onward on walks.reached_id = onward.contact_id
    where walks.steps < (select count(*) from links)
),

finished as (
    select * from walks
    where steps >= (select count(*) from links)
)

select
    finished.contact_id,
    ends.lowest_id as surviving_id
from finished
inner join finished as ends on finished.reached_id = ends.contact_id
where finished.contact_id <> ends.lowest_id
