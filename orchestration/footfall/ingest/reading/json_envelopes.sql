create or replace table envelopes as
select
    _row_id >> 32 as delivery,
    sum(json_array_length(record, {key}))::bigint as held,
    max(try_cast(record ->> '/@odata.count' as bigint)) as announced
from {records}
where case when contains(record, '"' || {key}[2:] || '"') then try(json_type(record, {key})) = 'ARRAY' end
group by all;

-- The records of such a file are numbered instead of its lines.
create table opened as
with listed as (
    select
        _row_id,
        _fault,
        _faulty_line,
        try(json_type(record, {key})) = 'ARRAY' as is_envelope,
        -- Segment says once what a whole batch has in common.
        case when is_envelope then record -> '/context' end as context,
        if(is_envelope, json_extract(record, {key}) ->> '$[*]', [record]) as contents
    from {records}
    where _row_id >> 32 in (select delivery from envelopes) and record is distinct from ''
),

unpacked as (
    select * exclude (contents), unnest(contents) as record, generate_subscripts(contents, 1) as position from listed
)

select
    (_row_id >> 32 << 32) + row_number() over (partition by _row_id >> 32 order by _row_id, position) as _row_id,
    _fault,
    _faulty_line,
    coalesce(
        case when context is not null then try(json_merge_patch(json_object('context', context), record))::varchar end,
        record,
        case when is_envelope then 'null' end
    ) as record
from unpacked;

delete from {records} where _row_id >> 32 in (select delivery from envelopes);

insert into {records} by name from opened;

drop table opened;
