{# True for lines that `[insights] exclude` names: by product in a list, or by any column in a table. #}
{% macro is_excluded(lines, products) -%}
    {%- set exclude = setting('insights.exclude', []) -%}
    {%- set product_columns = ['category'] + fact('sent_columns.products', []) -%}
    {%- set by_column = exclude if exclude is mapping
        else {'product_id': exclude, 'product_name': exclude, 'category': exclude} -%}
    (
        false
        {%- for column, values in by_column.items() if values %}
        or coalesce(
            {% if column == 'product_name' -%}
                coalesce({{ products }}.product_name, {{ lines }}.product_name) in {{ text_list(values) }} or
            {% endif -%}
            {{ products if column in product_columns else lines }}.{{ quoted(column) }}::varchar in {{ text_list(values) }},
            false
        )
        {%- endfor %}
    )
{%- endmacro %}
