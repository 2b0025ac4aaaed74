{{ config(materialized='working_table') }}

with sessions as not materialized (
    select * from {{ ref('session_people') }}
),

orders as (
    select
        order_id,
        person_id,
        session_id,
        placed_at,
        not is_return or session_id is not null as has_own_touches,
        -- A credit note does not name its sale. It goes where the latest one went, not to the visit that asked for it.
        last_value(if(has_own_touches, order_id, null) ignore nulls)
            over (partition by person_id order by placed_at, is_return, order_id) as sale_id
    from {{ ref('int_notable_orders') }}
    where person_id is not null
),

touches as (
    select
        orders.order_id as sale_id,
        orders.placed_at,
        sessions.*
    from sessions
    inner join orders
        on
            sessions.person_id = orders.person_id
            and sessions.started_at <= orders.placed_at
            and sessions.started_at
            >= {{ plus_seconds('orders.placed_at', -3600 * setting('attribution.window_hours', 0)) }}
    where orders.has_own_touches and sessions.session_id is distinct from orders.session_id
    union all
    select
        orders.order_id as sale_id,
        orders.placed_at,
        sessions.*
    from sessions
    inner join orders on sessions.session_id = orders.session_id
    where orders.session_id is not null
)

select
    orders.order_id,
    touches.session_id,
    touches.session_date,
    touches.channel,
    touches.campaign,
    touches.started_at,
    greatest(epoch_us(touches.placed_at) - epoch_us(touches.started_at), 0) / 86400e6 as age_days
from touches
inner join orders on touches.sale_id = orders.sale_id
