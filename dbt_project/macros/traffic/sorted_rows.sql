{# In rows that are already sorted: the value in the last row, up to and including this one, that met the condition.
   The query has `window stream as ()`. With no partition and no order, DuckDB computes it as the rows stream past. #}
{% macro latest_where(value, condition) -%}
    last_value(if({{ condition }}, {{ value }}, null) ignore nulls) over (stream rows unbounded preceding)
{%- endmacro %}
