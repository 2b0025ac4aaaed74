-- What the readers of single cells in numbers.sql and times.sql share. Each gives null for text that it cannot
-- read. `[x].apply(lambda ...)[1]` names a value so that it is computed once.

-- Plain comparisons, which DuckDB makes once for each distinct value, spare nearly all cells the trim.
create or replace macro tidy(cell) as
    case
        when cell = '' then null
        when cell < '!' or ends_with(cell, ' ') or ends_with(cell, e'\t') or ends_with(cell, e'\n') or contains(cell, chr(160))
            then nullif(trim(cell, e' \t\r\n' || chr(160)), '')
        else cell
    end;

-- As databases, forms and spreadsheets in the Western languages write it. Access has -1 for true.
create or replace macro truth(cell) as
    case
        when regexp_full_match(
            lower(cell), 'true|t|yes|y|on|x|checked|-?1([.,]0+)?|ja|j|wahr|waar|oui|vrai|s[iíì]|sim|verdadero|verdadeiro|vero|[✓✔☑✅]'
        ) then true
        when regexp_full_match(
            lower(cell), 'false|f|no|n|off|unchecked|0([.,]0+)?|nein|nee|nej|falsch|onwaar|non|faux|n[aã]o|falso|[✗✘☐❌]'
        ) then false
    end;
