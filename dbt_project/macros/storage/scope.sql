{# True for the days that this build replaces. #}
{% macro in_scope(day) %}
    {{- is_in_ranges(day, fact('day_ranges')) -}}
{% endmacro %}


{# Each range is its first day and the day after its last. None stands for all days. #}
{% macro is_in_ranges(day, ranges) %}
    {%- if ranges is none -%}
        true
    {%- else -%}
        (false {%- for start, end in ranges %} or ({{ day }} >= date '{{ start }}' and {{ day }} < date '{{ end }}'){% endfor -%})
    {%- endif -%}
{% endmacro %}


{% macro state_of(relation) %}
    {%- set is_real = execute and model.resource_type != 'unit_test' -%}
    {{ return(call_plugin('state_of', model=relation.identifier, schema=relation.schema) if is_real else {}) }}
{% endmacro %}


{# The rows that this build has made of a model by day or month, or else the whole table. It spares a look at each
   file of the history. #}
{% macro new_rows(relation) %}
    {{ return(state_of(relation).get('new_rows') or relation) }}
{% endmacro %}


{# True where a model can be compared with its inputs. What still waits to be built is expected to differ. #}
{% macro is_up_to_date(relation, day=none) %}
    {%- set waiting = state_of(relation).get('waiting', []) -%}
    {%- if day -%}
        {{ in_scope(day) }} and {{ day }}::varchar not in {{ text_list(waiting) }}
    {%- else -%}
        {{ not waiting }}
    {%- endif -%}
{% endmacro %}


{# Keeps dbt's generic tests to the staged days, so that their cost does not grow with history. #}
{% macro get_where_subquery(relation) %}
    {%- set rows = new_rows(relation) -%}
    {%- set condition = config.get('where') -%}
    {{ return('(select * from ' ~ rows ~ ' where ' ~ condition ~ ') as dbt_subquery' if condition else rows) }}
{% endmacro %}


{# Trims the events that a scope reads. Without a session id, those that matter begin a day later than with one. #}
{% macro is_near_built_days() %}
    {%- set ranges = fact('day_ranges') -%}
    {%- if ranges -%}
        {%- set look_back = fact('longest_run_seconds') + 60 * setting('traffic.session_timeout_minutes') -%}
        (session_id is not null or occurred_at >= {{ plus_seconds(local_midnight("date '" ~ ranges[0][0] ~ "'"), -look_back) }})
    {%- else -%}
        true
    {%- endif -%}
{% endmacro %}
