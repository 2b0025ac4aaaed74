{# What is summed for customers from the lines themselves, by name. #}
{% macro line_measures() %}
    {%- set discounts = {} -%}
    {%- set before_discounts = ['revenue'] -%}
    {%- for column in fact('discount_columns', []) -%}
        {%- do discounts.update({quoted(column): 'discounts[' ~ text(column) ~ ']'}) -%}
        {%- do before_discounts.append('coalesce(discounts[' ~ text(column) ~ '], 0)') -%}
    {%- endfor -%}
    {%- set listed = before_discounts | join(' + ') -%}
    {{ return(dict({
        'revenue': 'revenue',
        'margin': 'margin',
        'quantity': 'quantity',
        'revenue_with_margin': 'if(margin is null, null, revenue)',
        'list_revenue': 'coalesce(list_revenue, ' ~ listed ~ ')' if is_in_use('order_items.list_price') else listed
    }, **discounts)) }}
{% endmacro %}

{% macro line_sums() -%}
    count(*) as line_count,
    count(margin) as _lines_with_margin
    {%- for name, amount in line_measures().items() %},
    sum({{ amount }}) as {{ name }}
    {%- endfor %}
{%- endmacro %}

{% macro month_of(day) -%}
    date_trunc('month', {{ day }})::date
{%- endmacro %}

{# The share of revenue whose cost is known. Returns can carry the plain ratio past 0 or 1. #}
{% macro costed_share(revenue_with_margin, revenue) -%}
    case
        when {{ revenue }} <> 0 then least(greatest(coalesce({{ revenue_with_margin }}, 0)::double / {{ revenue }}::double, 0), 1)
    end
{%- endmacro %}
