create table record_problems as
select _row_id, arg_min(_problem, (rank, _problem)) as _problem
from ({problems})
where _problem is not null and _row_id >> 32 not in {refused}
group by _row_id;

create view accepted_records as
select _row_id from mapped.records anti join record_problems using (_row_id) where _row_id >> 32 not in {refused};

create table row_outcomes (_row_id bigint, is_event boolean, is_new boolean, is_replacement boolean);

-- A record that holds events is new if one of them is; any other, if one of its rows is or it has none.
create view record_outcomes as
select
    _row_id,
    coalesce(bool_or(is_new) filter (is_event), bool_or(is_new), true) as is_loaded,
    is_loaded and coalesce(bool_or(is_replacement) filter (is_event), bool_or(is_replacement), false) as is_replacement
from accepted_records
left join row_outcomes using (_row_id)
group by _row_id;
