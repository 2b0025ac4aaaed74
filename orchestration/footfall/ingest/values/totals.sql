-- "Total" can be a customer or a product, so a label alone decides only where it takes the place of the order's id.
-- Any other row is a total if every row with its label adds up the rows above it, those below it, or the whole file.
with cells as (
    select _row_id, _row_id >> 32 as delivery, {has_order_id} as has_order_id, {amount} as amount, {label} as label
    from ({rows})
),

lines as (
    select
        *,
        regexp_matches(label, {totals_label}) as is_plain_label,
        count(label) over (partition by delivery order by _row_id) as labels_so_far,
        has_order_id and regexp_matches(label, '\d') as may_be_an_id,
        bool_or(has_order_id and label is null) over (partition by delivery) as file_has_order_ids
    from cells
),

sums as (
    select delivery, labels_so_far, sum(amount) as amount, count(*) as row_count, max(_row_id) as last_row_id
    from lines
    where label is null and amount is not null
    group by grouping sets ((delivery, labels_so_far), (delivery))
),

labelled as (
    select lines.*, unnest([labels_so_far - 1, labels_so_far, null]) as summed from lines where label is not null
),

compared as (
    select
        _row_id, labelled.delivery, has_order_id, label, is_plain_label, may_be_an_id, file_has_order_ids,
        coalesce(bool_or(
            abs(labelled.amount - sums.amount) <= least(0.005 * sums.row_count, 0.5)
            and (is_plain_label or (file_has_order_ids and not may_be_an_id) or sums.row_count > 1)
        ), false) as adds_up,
        max(sums.last_row_id) as last_row_id
    from labelled
    left join sums on labelled.delivery = sums.delivery and labelled.summed is not distinct from sums.labels_so_far
    group by _row_id, labelled.delivery, has_order_id, label, is_plain_label, may_be_an_id, file_has_order_ids
)

select
    _row_id,
    case
        when (is_plain_label and has_order_id) or bool_and(adds_up) over alike then {no_data}
        when (file_has_order_ids and (is_plain_label or (has_order_id and not may_be_an_id)))
            or (is_plain_label and bool_and(_row_id > last_row_id) over alike)
            then to_json(label) || ' looks like a row of totals, but is not the sum of the others. '
                || {remedy}
    end as _verdict
from compared
window alike as (partition by delivery, label)

union all

-- Without a label that we know, the last row is still in doubt if it alone has no order id.
select max(_row_id), 'has no order_id and is the sum of the others, like a row of totals. Remove it, or give it an order_id'
from cells
where label is null and amount is not null
group by delivery
having
    count(*) > 2
    and count(*) filter (not has_order_id) = 1
    and not arg_max(has_order_id, _row_id)
    and abs(2 * arg_max(amount, _row_id) - sum(amount)) <= least(0.005 * count(*), 0.5)
