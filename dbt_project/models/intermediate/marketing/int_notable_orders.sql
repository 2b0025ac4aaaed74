{{ config(materialized='working_table') }}

-- Asking for `order_number` would sort all orders, when most matter only as part of a sum.
with orders as not materialized (
    select
        * exclude (order_number),
        coalesce(person_id, customer_id) as owner_id
    from {{ ref('fct_orders') }}
),

owners as (
    select
        owner_id,
        min(if(is_return, null, placed_at)) as first_placed_at,
        count(session_id) > 0
        or owner_id in (select sessions.person_id from {{ ref('session_people') }} as sessions) as has_sessions
    from orders
    group by owner_id
),

notable as (
    select orders.* from orders
    inner join owners on orders.owner_id = owners.owner_id
    where owners.has_sessions
    union all
    select orders.* from orders
    inner join owners on orders.owner_id = owners.owner_id and orders.placed_at = owners.first_placed_at
    -- No order is placed before its time. Saying so lets DuckDB skip the months after the last first order.
    where not owners.has_sessions and orders.ordered_at <= owners.first_placed_at
)

select
    * exclude (owner_id),
    person_id is not null and not is_return
    and row_number() over (partition by person_id order by is_return, placed_at, order_id) = 1 as is_first
from notable
