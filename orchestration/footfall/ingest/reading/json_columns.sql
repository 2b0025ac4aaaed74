-- Trimming a long line is slow, so nearly all are spared it.
with parsed as (
    select
        _row_id,
        coalesce(record, {faulty_line}) as _text,
        {values} as _cells,
        if({notes_keys}, chr(31) || try(array_to_string(json_keys(record), chr(31))) || chr(31), null) as {keys}
    from ({records})
    where if(starts_with(record, ' '), trim(record), record) is distinct from ''
)

select
    _row_id,
    case
        when _is_parsed and starts_with(_text, '{{') then null
        when not (_is_parsed and starts_with(ltrim(_text, e' \t'), '{{')) then 'is not a valid JSON object'
    end as {fault},
    case when {fault} is not null then _text end as {faulty_line},
    {keys}
    {cells}
from (select _row_id, _text, {keys}, length(_cells) is not distinct from {count} as _is_parsed {picked} from parsed)
