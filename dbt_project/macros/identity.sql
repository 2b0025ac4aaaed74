{# What a record without a contact id offers instead, as one value that can be grouped and joined on. #}
{% macro contact_lookup(contact_id, identifiers, email) -%}
    case
        when {{ contact_id }} is null and ({{ identifiers }} is not null or contains({{ email }}, '@'))
            then json_array({{ identifiers }}, if(contains({{ email }}, '@'), lower({{ email }}), null))::varchar
    end
{%- endmacro %}


{# A lookup's keys in the order in which they are tried. Footfall defines `contact_keys` and `made_up_id`. #}
{% macro lookup_keys(lookup) -%}
    contact_keys({{ lookup }} ->> 0, {{ lookup }} ->> 1)
{%- endmacro %}

{# The id of a contact that nobody has sent. It rests on the last key, which is the e-mail address if there is one. #}
{% macro new_contact_id(lookup) -%}
    made_up_id({{ lookup_keys(lookup) }}[-1])
{%- endmacro %}


{# For each distinct `contact_lookup` of some rows, the contact that it finds or makes. #}
{% macro found_contacts(rows) -%}
    select
        lookups.contact_lookup,
        coalesce(arg_min(known.contact_id, lookups.preference), {{ new_contact_id('lookups.contact_lookup') }}) as contact_id
    from (
        select contact_lookup, unnest(keys) as key, generate_subscripts(keys, 1) as preference
        from (
            select contact_lookup, {{ lookup_keys('contact_lookup') }} as keys
            from (select distinct contact_lookup from {{ rows }} where contact_lookup is not null)
        )
    ) as lookups
    left join {{ ref('int_contact_keys') }} as known on lookups.key = known.key
    group by lookups.contact_lookup
{%- endmacro %}


{# Whose each device is, from `since` until before `until`: whoever last identified themselves on it, and before that
   whoever did first. Of two sessions that begin together on one device, the second has a contact who is not the owner.
   Its row has its `session_id`, and no times. #}
{% macro device_owners(sign_ins) -%}
    with devices as (
        select visitor_id, min(contact_id) as contact_id, min(contact_id) <> max(contact_id) as is_shared
        from {{ sign_ins }}
        group by visitor_id
    ),

    shared as (
        select *, min(contact_id) over (partition by visitor_id, started_at) as owner_id
        from {{ sign_ins }}
        where visitor_id in (select visitor_id from devices where is_shared)
    ),

    changes as (
        select visitor_id, owner_id, if(row_number() over device = 1, '-infinity', started_at) as since
        from (select distinct visitor_id, started_at, owner_id from shared)
        window device as (partition by visitor_id order by started_at)
        qualify owner_id is distinct from lag(owner_id) over device
    )

    select visitor_id, contact_id, '-infinity'::timestamptz as since, 'infinity'::timestamptz as until, null as session_id
    from devices
    where not is_shared
    union all
    select visitor_id, owner_id, since, lead(since, 1, 'infinity') over (partition by visitor_id order by since), null
    from changes
    union all
    select visitor_id, contact_id, null, null, session_id from shared where contact_id <> owner_id
{%- endmacro %}


{# These sessions, each with some `columns` of its row among those of `device_owners`. #}
{% macro with_owners(sessions, owners, columns) -%}
    select
        sessions.*
        {%- for column in columns %},
        coalesce(others.{{ column }}, owners.{{ column }}) as {{ column }}
        {%- endfor %}
    from {{ sessions }} as sessions
    left join (select * from {{ owners }} where session_id is not null) as others on sessions.session_id = others.session_id
    left join {{ owners }} as owners
        on sessions.visitor_id = owners.visitor_id and sessions.started_at >= owners.since and sessions.started_at < owners.until
{%- endmacro %}


{# A user's replacement of fct_sessions or fct_events may lack the column. #}
{% macro with_session_in_day(rows) -%}
    select * from {{ rows }} union all by name select null::integer as session_in_day where false
{%- endmacro %}
