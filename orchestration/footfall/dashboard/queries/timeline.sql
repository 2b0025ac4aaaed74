with own as (
    select session_id, session_date from session_people where person_id = {customer_id}
),

visits as (
    select * from fct_sessions
    where session_date in (select session_date from own) and session_id in (select session_id from own)
),

-- Orders are numbered for each person, so only a filter on the person spares numbering them all.
orders as (
    from fct_orders where person_id = {customer_id}
    union all by name
    select * exclude (order_number) from fct_orders
    where customer_id = {customer_id} and person_id is distinct from {customer_id}
),

entries as (
    select
        started_at as instant,
        true as has_time,
        'Visit' as kind,
        concat_ws(
            ' · ',
            channel || coalesce(' (' || campaign || ')', ''),
            device,
            page_views || if(page_views = 1, ' page', ' pages') || coalesce(' from ' || entry_page, ''),
            nullif(conversions, 0) || if(conversions = 1, ' goal', ' goals')
        ) as details,
        null as revenue,
        null as margin,
        session_id as id
    from visits
    union all
    select
        placed_at,
        placed_at = ordered_at,
        if(is_return, 'Return', 'Order'),
        concat_ws(' · ', order_id, if(order_number = 1, 'first order', null), if(session_id is null, null, 'on the site')),
        revenue,
        margin,
        order_id
    from orders
)

select
    * exclude (instant),
    timezone({zone}, instant) as local_time,
    if(has_time, strftime(local_time, '%Y-%m-%d %H:%M'), strftime(local_time, '%Y-%m-%d')) as time
from entries
