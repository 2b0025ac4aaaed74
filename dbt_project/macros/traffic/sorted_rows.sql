{# In rows that are already sorted: the value in the last row, up to and including this one, that met the condition.
   DuckDB computes a window with no partition and no order as the rows stream past. #}
{% macro latest_where(value, condition) -%}
    last_value(if({{ condition }}, {{ value }}, null) ignore nulls) over (rows unbounded preceding)
{%- endmacro %}
