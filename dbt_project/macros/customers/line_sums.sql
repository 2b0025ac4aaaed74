{# What is summed for customers from the lines themselves, by name. #}
{% macro line_measures() %}
    {%- set discounts = {} -%}
    {%- set before_discounts = ['revenue'] -%}
    {%- for column in fact('discount_columns', []) -%}
        {%- do discounts.update({quoted(column): 'discounts[' ~ text(column) ~ ']'}) -%}
        {%- do before_discounts.append('coalesce(discounts[' ~ text(column) ~ '], 0)') -%}
    {%- endfor -%}
    {{ return(dict({
        'revenue': 'revenue',
        'margin': 'margin',
        'quantity': 'quantity',
        'revenue_with_margin': 'if(margin is null, null, revenue)',
        'list_revenue': 'coalesce(list_revenue, ' ~ before_discounts | join(' + ') ~ ')'
    }, **discounts)) }}
{% endmacro %}

{% macro line_sums() -%}
    count_if(is_counted)::bigint as line_count
    {%- for name, amount in line_measures().items() %},
    sum(if(is_counted, {{ amount }}, null))::decimal(18, 4) as {{ name }}
    {%- endfor %}
{%- endmacro %}

{% macro month_of(day) -%}
    date_trunc('month', {{ day }})::date
{%- endmacro %}
