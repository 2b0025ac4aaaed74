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
