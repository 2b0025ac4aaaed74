{# A session's id as a number of 60 bits. It is stored, so it cannot be `hash`, which changes with DuckDB's version. #}
{% macro session_hash(session_id) -%}
    try_cast('0x' || {{ session_id }}[1:15] as bigint)
{%- endmacro %}
