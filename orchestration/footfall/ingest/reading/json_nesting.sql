-- For each file, the first line whose brackets go too deep. Each step spares most records the next.
select _row_id >> 32, min(_row_id & 4294967295)
from {records}
where
    case
        when {is_flat} then false
        when strlen(record) - strlen(replace(replace(record, '[', ''), '{{', '')) <= {limit} then false
        when not json_valid(record) then false
        else not regexp_full_match(
            translate(regexp_replace(record, '"(?:[^"\\]|\\.)*"|[^"\[\]{{}}]+', '', 'g'), '{{}}', '[]'), '{pattern}'
        )
    end
group by all
