-- The rows that have arrived, each with its place in the order of deliveries. A row keeps the place that it had: by
-- its line in a file that is read again, and by its values in another version of a file.
with earlier as (
    from old_versions union all (from old_current anti join old_versions using (_row_id))
),

by_values as (
    select
        _row_id >> 32 as _delivery,
        {values} as _row_values,
        row_number() over (partition by _delivery, _row_values order by _row_id) as _copy,
        coalesce(_place, _delivery) as place
    from earlier
    where _delivery in (select follows from placings)
),

numbered as (
    select
        *,
        _row_id >> 32 as _delivery,
        {values} as _row_values,
        row_number() over (partition by _delivery, _row_values order by _row_id) as _copy
    from ({arrived})
)

select
    numbered.* exclude (_delivery, _row_values, _copy) replace (
        case
            when placings.is_again and earlier._row_id is not null then earlier._place
            else coalesce(by_values.place, placings.place)
        end as _place
    )
from numbered
left join placings on numbered._delivery = placings.delivery
left join earlier on numbered._row_id = earlier._row_id
left join by_values
    on placings.follows = by_values._delivery and numbered._row_values = by_values._row_values and numbered._copy = by_values._copy
