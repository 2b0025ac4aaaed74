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

sessions as not materialized (
    select
        session_id,
        session_date,
        session_in_day,
        visitor_id,
        started_at,
        ended_at,
        engagement_value,
        channel,
        campaign
    from ({{ with_session_in_day(ref('fct_sessions')) }})
),

known as materialized (
    {{ device_owners('sign_ins') }}
),

anonymous as (
    select
        visitor_id,
        '-infinity'::timestamptz as since,
        'infinity'::timestamptz as until
    from (select distinct visitor_id from sessions)
    anti join known using (visitor_id)
),

-- People are worked out for each device, so that the many sessions are joined only once.
named as (
    select
        known.*,
        coalesce(aliases.customer_id, known.contact_id) as person_id
    from known
    left join aliases on known.contact_id = aliases.contact_id
    union all by name
    select
        anonymous.*,
        -- Device 7 is not customer 7.
        if(taken_ids.id is null, anonymous.visitor_id, 'device:' || anonymous.visitor_id) as person_id
    from anonymous
    left join taken_ids on anonymous.visitor_id = taken_ids.id
),

owners as materialized (
    select
        *,
        dense_rank() over (order by person_id) as person_number
    from named
)

select
    session_id,
    session_date,
    person_id,
    contact_id,
    visitor_id,
    started_at,
    ended_at,
    engagement_value,
    channel,
    campaign,
    session_in_day,
    person_number
from ({{ with_owners('sessions', 'owners', ['person_id', 'contact_id', 'person_number']) }})
