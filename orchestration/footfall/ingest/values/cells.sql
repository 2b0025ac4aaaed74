-- What the readers of single cells in numbers.sql and times.sql share. Each gives null for text that it cannot
-- read. `[x].apply(lambda ...)[1]` names a value so that it is computed once.

-- Plain comparisons, which DuckDB makes once for each distinct value, spare nearly all cells the trim.
create macro tidy(cell) as
    case
        when cell = '' then null
        when cell < '!' or ends_with(cell, ' ') or ends_with(cell, e'\t') or ends_with(cell, e'\n') or contains(cell, chr(160))
            then nullif(trim(cell, e' \t\r\n' || chr(160)), '')
        else cell
    end;
