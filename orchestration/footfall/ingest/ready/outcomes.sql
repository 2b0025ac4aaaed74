create table record_problems as
select _row_id, arg_min(_problem, (rank, _problem)) as _problem
from ({problems})
where _problem is not null and _row_id >> 32 not in {refused}
group by _row_id;

create view accepted_records as
select _row_id from mapped.records anti join record_problems using (_row_id) where _row_id >> 32 not in {refused};

create table row_outcomes (
    _row_id bigint, is_event boolean, outcome enum ('replaced', 'loaded', 'superseded', 'erased', 'known')
);

-- A record that holds events goes by those, and any other by all its rows. Of their outcomes, the first above counts.
create view record_outcomes as
select _row_id, coalesce(min(outcome) filter (is_event), min(outcome), 'loaded')::varchar as outcome
from accepted_records
left join row_outcomes using (_row_id)
group by _row_id;
