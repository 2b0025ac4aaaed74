{{ config(materialized='working_table') }}

with sessions as not materialized (
    select * from {{ ref('fct_sessions') }}
    where contact_id is not null or contact_lookup is not null or {{ is_in_use('events.order_id') }}
),

found as (
    {{ found_contacts('sessions') }}
),

buyers as (
    select
        session_id,
        arg_min(buyer_id, (not is_placed_here, occurred_at, order_id)) as buyer_id,
        min(buyer_id) <> max(buyer_id) as has_several_buyers
    from {{ ref('int_order_sessions') }}
    where buyer_id is not null
    group by session_id
),

identified as (
    select
        sessions.session_id,
        sessions.visitor_id,
        sessions.started_at,
        coalesce(survivors.surviving_id, sessions.contact_id, found.contact_id) as signed_in_as,
        buyers.buyer_id,
        buyers.has_several_buyers
    from sessions
    left join found on sessions.contact_lookup = found.contact_lookup
    left join {{ ref('int_contact_merges') }} as survivors
        on coalesce(sessions.contact_id, found.contact_id) = survivors.contact_id
    left join buyers on sessions.session_id = buyers.session_id
)

select
    *,
    coalesce(signed_in_as, buyer_id) as contact_id
from identified
where contact_id is not null
