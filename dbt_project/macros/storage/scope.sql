{# True for the days that this build replaces. #}
{% macro in_scope(day) %}
    {%- set ranges = fact('day_ranges') -%}
    {%- if ranges is none -%}
        true
    {%- else -%}
        (false {%- for start, end in ranges %} or ({{ day }} >= date '{{ start }}' and {{ day }} < date '{{ end }}'){% endfor -%})
    {%- endif -%}
{% endmacro %}


{# What a test should look at: the days that this build staged, or else the whole table. #}
{% macro audited(relation) %}
    {%- set audit = ask_footfall('audit', model=relation.identifier, schema=relation.schema) if execute else {} -%}
    {{ return(audit.get('staged') or relation) }}
{% endmacro %}


{# True where a model can be compared with its inputs. Work that still waits in the pool is expected to differ. #}
{% macro is_up_to_date(relation, stage, day=none) %}
    {%- if not execute or ask_footfall('audit', model=relation.identifier, schema=relation.schema).is_rebuilt -%}
        {{ in_scope(day) if day else 'true' }}
    {%- elif day -%}
        {{ in_scope(day) }} and {{ day }}::varchar not in {{ text_list(fact('waiting_days')) }}
    {%- else -%}
        {{ stage not in fact('waiting_stages') }}
    {%- endif -%}
{% endmacro %}


{# Keeps dbt's generic tests to the staged days, so that their cost does not grow with history. #}
{% macro get_where_subquery(relation) %}
    {%- set rows = audited(relation) -%}
    {%- set condition = config.get('where') -%}
    {{ return('(select * from ' ~ rows ~ ' where ' ~ condition ~ ') as dbt_subquery' if condition else rows) }}
{% endmacro %}


{# Trims the events that a scope reads. Without a session id, those that matter begin a day later than with one. #}
{% macro can_matter_to_scope() %}
    {%- set ranges = fact('day_ranges') -%}
    {%- if ranges -%}
        {%- set look_back = fact('longest_run_seconds') + 60 * setting('traffic.session_timeout_minutes') -%}
        (session_id is not null or occurred_at >= {{ plus_seconds(local_midnight("date '" ~ ranges[0][0] ~ "'"), -look_back) }})
    {%- else -%}
        true
    {%- endif -%}
{% endmacro %}
