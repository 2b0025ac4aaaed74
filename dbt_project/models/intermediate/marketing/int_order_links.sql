{{ config(schema='internal') }}

select
    links.order_id,
    links.session_id,
    links.occurred_at,
    links.buyer_id,
    people.person_id
from {{ ref('int_order_sessions') }} as links
inner join {{ ref('session_people') }} as people on links.session_id = people.session_id
where links.is_placed_here
