{{ config(materialized='working_table') }}

with seen as (
    select
        session_id,
        experience_id,
        variant,
        min(occurred_at) as occurred_at,
        min(position) as position
    from {{ ref('fct_events') }}
    where experience_id is not null and variant is not null and {{ is_in_use('events.experience_id') }}
    group by all
),

firsts as (
    select
        seen.experience_id,
        people.person_id,
        list_sort(list(distinct seen.variant)) as variants,
        min(struct_pack(seen.occurred_at, seen.session_id, seen.position)) as entry
    from seen
    inner join {{ ref('session_people') }} as people on seen.session_id = people.session_id
    group by all
)

select
    experience_id,
    person_id,
    variants,
    if(len(variants) = 1, variants[1], null) as variant,
    entry.occurred_at as entered_at,
    entry.session_id,
    entry.position
from firsts
