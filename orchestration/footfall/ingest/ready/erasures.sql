-- The people whom accepted records ask to erase. A script gives only the columns that its format has.
with requests as (
    from mapped.erasures
    union all by name
    select null::varchar as contact_id, null::varchar as email, null::varchar as identifiers, null::varchar as visitor_id
    where false
)

select
    coalesce(list(distinct contact_id) filter (contact_id is not null), []),
    coalesce(list(distinct email) filter (contains(email, '@')), []),
    coalesce(list(distinct identifiers) filter (identifiers is not null), []),
    coalesce(list(distinct visitor_id) filter (visitor_id is not null), []),
    with_orders
from requests
semi join accepted_records using (_row_id)
group by with_orders
