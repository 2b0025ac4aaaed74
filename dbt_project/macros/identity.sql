{# What a record without a contact id offers instead, as one value that can be grouped and joined on. #}
{% macro contact_lookup(contact_id, identifiers, email) -%}
    case
        when {{ contact_id }} is null and ({{ identifiers }} is not null or contains({{ email }}, '@'))
            then json_array({{ identifiers }}, if(contains({{ email }}, '@'), lower({{ email }}), null))::varchar
    end
{%- endmacro %}


{# A lookup's keys in the order in which they are tried: identifiers, then the e-mail address.
   Identifiers are a JSON list of {provider, id}, a JSON object of ids by provider, or text separated by `;`. #}
{% macro lookup_keys(lookup) -%}
    {%- set sent = '(' ~ lookup ~ ' ->> 0)' -%}
    {%- set identifiers -%}
        case try(json_type({{ sent }}))
            when 'ARRAY' then [
                coalesce(concat(one ->> 'provider', ':') || (one ->> 'id'), one ->> '$')
                for one in json_extract({{ sent }}, '$[*]')
            ]
            when 'OBJECT' then [
                one[1] || ':' || one[2] for one in list_zip(json_keys({{ sent }}), {{ sent }} ->> '$.*')
            ]
            else [nullif(trim(one), '') for one in string_split({{ sent }}, ';')]
        end
    {%- endset -%}
    [
        candidate for candidate in list_concat(list_sort({{ identifiers }}), ['email ' || ({{ lookup }} ->> 1)])
        if candidate is not null
    ]
{%- endmacro %}


{# The id of a contact that nobody has sent. It rests on the last key, which is the e-mail address if there is one. #}
{% macro new_contact_id(lookup) -%}
    'contact-' || md5({{ lookup_keys(lookup) }}[-1])[:16]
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
