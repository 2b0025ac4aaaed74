{# Users' text as an SQL literal. #}
{% macro text(value) -%}
    {{ 'null::varchar' if value is none else "'" ~ (value | string | replace("'", "''")) ~ "'" }}
{%- endmacro %}


{% macro text_list(values) -%}
    cast([{% for value in values %}{{ text(value) }}{{ ', ' if not loop.last }}{% endfor %}] as varchar[])
{%- endmacro %}


{% macro quoted(column) -%}
    "{{ column | replace('"', '""') }}"
{%- endmacro %}
