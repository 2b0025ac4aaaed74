-- "Total" can be a customer or a product, so a label alone decides only where it stands for the order's id.
-- Any other row is a total if every row with its label adds up the rows above it, those below it, or the whole file.
with lines as (
    select
        _row_id,
        _row_id >> 32 as delivery,
        order_id,
        {amount} as amount,
        {label} as label,
        regexp_matches({label}, {totals_label}) as is_plain_label,
        count({label}) over (partition by _row_id >> 32 order by _row_id) as labels_so_far,
        bool_or(order_id is not null) over (partition by _row_id >> 32) as file_has_order_ids
    from ({rows})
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
        _row_id, labelled.delivery, order_id, label, is_plain_label, file_has_order_ids,
        coalesce(bool_or(
            abs(labelled.amount - sums.amount) <= least(0.005 * sums.row_count, 0.5)
            and (is_plain_label or sums.row_count > 1)
        ), false) as adds_up,
        max(sums.last_row_id) as last_row_id
    from labelled
    left join sums on labelled.delivery = sums.delivery and labelled.summed is not distinct from sums.labels_so_far
    group by _row_id, labelled.delivery, order_id, label, is_plain_label, file_has_order_ids
)

select
    _row_id,
    case
        when (is_plain_label and order_id is not null) or bool_and(adds_up) over alike then {no_data}
        when is_plain_label and (file_has_order_ids or bool_and(_row_id > last_row_id) over alike)
            then to_json(label) || ' looks like a row of totals, but is not the sum of the others. '
                || 'Remove it, or give it an order_id'
    end as _verdict
from compared
window alike as (partition by delivery, label)
