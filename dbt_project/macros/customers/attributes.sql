{# What a customer can be segmented and batched by, as (name, column on contacts or none, column on lines or none). #}
{% macro customer_attributes() %}
    {%- set attributes = [] -%}
    {%- for name, places in fact('customer_attributes', {}).items() -%}
        {%- do attributes.append((quoted(name), places.contacts and quoted(places.contacts), places.lines and dict(sent_columns('order_items')).get(quoted(places.lines), quoted(places.lines)))) -%}
    {%- endfor -%}
    {{ return(attributes) }}
{% endmacro %}
