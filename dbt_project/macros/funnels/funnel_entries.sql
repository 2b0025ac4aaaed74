{# All that a funnel's stored rows rest on, apart from the data. #}
{% macro funnel_definition(funnel) -%}
    {{ text({
        'steps': funnel.steps,
        'within_seconds': funnel.within_seconds,
        'per': funnel.per,
        'timezone': setting('timezone'),
        'tracking_parameters': setting('traffic.tracking_parameters')
    } | tojson) }}
{%- endmacro %}


{# The best chain of each entrant in these days, from the rows of funnel_entries, which are the best of each day. #}
{% macro funnel_best_entries(name, funnel, entries, start=none, end=none) -%}
    {%- set chains -%}
        select
            {{ funnel.per }}_id as entrant,
            session_id as session,
            steps_reached
            {%- for column in funnel_seconds_columns(funnel) %},
            step_seconds[{{ loop.index + 1 }}] as {{ column }}
            {%- endfor %}
        from {{ entries }}
        where
            funnel = {{ text(name) }}
            {{- " and entry_date >= date '" ~ start ~ "'" if start }}
            {{- " and entry_date < date '" ~ end ~ "'" if end }}
            {{ 'order by entrant, entry_date desc' if start or end else 'and is_best' }}
    {%- endset -%}
    {{ funnel_best(chains, ['entrant']) if start or end else chains }}
{%- endmacro %}
