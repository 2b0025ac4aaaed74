{{ config(materialized='working_view') }}

with activity as (
    select
        {{ guest_ref('sessions') }} as guest_ref,
        if(sessions.contact_id is null, sessions.visitor_id, null) as visitor_id,
        sessions.started_at as first_at,
        sessions.ended_at as last_at
    from {{ ref('fct_sessions') }} as sessions
    where {{ is_before_cutoff('started_at') }}
    union all
    select
        customer_id as guest_ref,
        null as visitor_id,
        min(ordered_at) as first_at,
        max(ordered_at) as last_at
    from {{ ref('fct_order_items') }}
    where customer_id is not null and {{ is_before_cutoff('ordered_at') }}
    group by customer_id
    union all by name
    select contact_id as guest_ref from {{ ref('dim_contacts') }}
),

guests as (
    select
        guest_ref,
        any_value(visitor_id) as visitor_id,
        min(first_at) as first_at,
        max(last_at) as last_at
    from activity
    group by guest_ref
),

devices as (
    select
        visitor_id,
        arg_max(contact_id, (started_at, contact_id)) as contact_id
    from {{ ref('int_session_contacts') }}
    where contact_id is not null and {{ is_before_cutoff('started_at') }}
    group by visitor_id
)

select
    guests.guest_ref as meta_ref,
    if(guests.visitor_id is null, 'CUSTOMER', 'VISITOR') as type,
    {{ text_map([
        ('name', personal('name', 'coalesce(contacts.name, customers.customer_name)')),
        ('email', personal('email', 'contacts.email')),
        ('identifiers', personal('identifiers', 'contacts.identifiers'))
    ]) }} as bxt,
    {{ sent_map('contacts', 'contacts', 'first') }} as ext,
    guests.first_at as core_first_seen_at,
    guests.last_at as core_last_seen_at,
    {{ text(setting('export.client_key')) }} as meta_client_key,
    guests.first_at as meta_created_at,
    guests.last_at as meta_modified_at,
    if(guests.visitor_id is null, coalesce(survivors.surviving_id, guests.guest_ref), devices.contact_id) as contact_id,
    guests.visitor_id,
    coalesce(contacts.customer_group, customers.customer_group) as customer_group
from guests
left join {{ ref('int_contact_merges') }} as survivors on guests.guest_ref = survivors.contact_id
left join {{ ref('dim_contacts') }} as contacts on guests.guest_ref = contacts.contact_id
left join {{ ref('dim_customers') }} as customers on guests.guest_ref = customers.customer_id
left join devices on guests.visitor_id = devices.visitor_id
