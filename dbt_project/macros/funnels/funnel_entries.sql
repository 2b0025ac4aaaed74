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


{# What tells the sessions of these tables apart. Its order is that of `session_key` in analysis/session_keys.py. #}
{% macro funnel_session_key(events, people) %}
    {%- set gaps -%}
        (select 1 from {{ people }} where session_in_day is null limit 1)
        union all
        (select 1 from ({{ with_session_in_day(events) }}) where session_in_day is null limit 1)
    {%- endset -%}
    {%- if not execute or model.resource_type == 'unit_test' or run_query(gaps) | length -%}
        {{ return('session_id') }}
    {%- endif -%}
    {{ return("((session_date - date '1970-01-01') * " ~ 2 ** 31 ~ ' + session_in_day)') }}
{% endmacro %}
