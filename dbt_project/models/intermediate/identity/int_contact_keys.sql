{{ config(schema='internal') }}

with records as (
    select
        contact_id,
        email,
        {{ contact_lookup('null', 'identifiers', 'email') }} as lookup
    from {{ source('collection', 'contacts') }}
),

keys as (
    select
        unnest({{ lookup_keys('lookup') }}) as key,
        coalesce(contact_id, {{ new_contact_id('lookup') }}) as owner_id,
        contact_id is null as is_made_up,
        email is null as lacks_email
    from records
    where lookup is not null
)

select
    key,
    arg_min(owner_id, (is_made_up, lacks_email, owner_id)) as contact_id
from keys
group by key
