{# Whether any of these, each an entity or an `entity.column`, has ever been sent. Even a join to an empty table costs
   time for each of millions of rows, so models leave out those that cannot match. Unit tests get them all. #}
{% macro is_in_use() %}
    {%- if not execute or model.resource_type == 'unit_test' -%}
        {{ return(true) }}
    {%- endif -%}
    {%- for name in varargs -%}
        {%- set entity, _, column = name.partition('.') -%}
        {%- set columns = fact('columns_in_use.' ~ entity) -%}
        {%- if column in columns or (columns and not column) -%}
            {{ return(true) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(false) }}
{% endmacro %}

{% macro has_contact_lookups() %}
    {{ return(is_in_use('order_items.email', 'order_items.identifiers', 'orders.email', 'orders.identifiers')) }}
{% endmacro %}

{# A value from a join that may have been left out. #}
{% macro if_joined(is_joined, value) -%}
    {{ value if is_joined else 'null' }}
{%- endmacro %}

{# Whether stg_events can have a value in a column that it passes on. A model that replaces it may fill any. #}
{% macro may_be_filled(column) %}
    {{ return(is_in_use('events.' ~ column) or 'model.footfall.stg_events' not in model.depends_on.nodes) }}
{% endmacro %}
