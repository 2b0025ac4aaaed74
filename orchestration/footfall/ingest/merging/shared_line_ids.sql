-- For each file, the first two lines that share an id and name different products.
select
    _row_id >> 32 as _delivery,
    min(_row_id & 4294967295) as _first_line,
    greatest(arg_min(_row_id, (_product, _row_id)), arg_max(_row_id, (_product, -_row_id))) & 4294967295,
    any_value(concat_ws(', ', order_id, line_id))
from (select *, {key} as _key, {product} as _product from ({rows}) where line_id is not null)
where _product is not null
group by _delivery, _key, updated_at
having min(_product) <> max(_product)
qualify row_number() over (partition by _delivery order by _first_line) = 1
