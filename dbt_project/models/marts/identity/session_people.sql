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
)

select
    sessions.session_id,
    sessions.session_date,
    coalesce(
        aliases.customer_id,
        sessions.contact_id,
        -- Device 7 is not customer 7.
        if(taken_ids.id is null, sessions.visitor_id, 'device:' || sessions.visitor_id)
    ) as person_id,
    sessions.contact_id,
    sessions.visitor_id,
    sessions.started_at,
    sessions.ended_at,
    sessions.engagement_value,
    sessions.channel,
    sessions.campaign,
    {{ session_hash('sessions.session_id') }} as session_hash,
    hash(person_id) as person_hash
from {{ ref('int_session_contacts') }} as sessions
left join aliases on sessions.contact_id = aliases.contact_id
left join taken_ids on sessions.visitor_id = taken_ids.id
