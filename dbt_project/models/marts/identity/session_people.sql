with sign_ins as (
    select * from {{ ref('int_sign_ins') }}
),

customers as (
    select customer_id from {{ ref('dim_customers') }}
),

-- A site's login and a shop's customer number are often two ids of one person. That is not so for a login that orders
-- for several customers or is a customer itself, nor for a customer who has a login of their own.
logins as (
    select
        signed_in_as as contact_id,
        min(buyer_id) as customer_id
    from sign_ins
    where buyer_id is not null and signed_in_as not in (select customers.customer_id from customers)
    group by signed_in_as
    having min(buyer_id) = max(buyer_id) and not bool_or(has_several_buyers)
),

aliases as (
    select * from logins
    anti join sign_ins on logins.customer_id = sign_ins.signed_in_as
),

taken_ids as (
    select contact_id as id from sign_ins
    union
    select customer_id as id from customers
),

people as materialized (
    select
        sessions.*,
        coalesce(
            aliases.customer_id,
            sessions.contact_id,
            -- Device 7 is not customer 7.
            if(taken_ids.id is null, sessions.visitor_id, 'device:' || sessions.visitor_id)
        ) as person_id
    from {{ ref('int_session_contacts') }} as sessions
    left join aliases on sessions.contact_id = aliases.contact_id
    left join taken_ids on sessions.visitor_id = taken_ids.id
),

numbers as (
    select
        person_id,
        row_number() over (order by person_id) as person_number
    from people
    group by person_id
)

select
    people.session_id,
    people.session_date,
    people.person_id,
    people.contact_id,
    people.visitor_id,
    people.started_at,
    people.ended_at,
    people.engagement_value,
    people.channel,
    people.campaign,
    try_cast(people.session_id as uuid) as session_uuid,
    numbers.person_number
from people
left join numbers on people.person_id = numbers.person_id
