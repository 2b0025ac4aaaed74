{# The name of the line that holds what a tracker's products do not explain of an order or a refund. #}
{% macro rest_of_order() -%}
    '(rest of order)'
{%- endmacro %}

{% macro is_rest_of_order() -%}
    (product_id is null and product_name is not distinct from {{ rest_of_order() }})
{%- endmacro %}
