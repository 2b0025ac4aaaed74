{# The rows of `customer_opportunities` summed by some columns, with a column for each kind. #}
{% macro opportunities_by(keys) -%}
    select
        {{ keys }},
        {%- for kind in ['pricing', 'upsell', 'cross_sell'] %}
        sum(if(kind = '{{ kind }}', opportunity, 0)) as {{ kind }}_opportunity,
        {%- endfor %}
        bool_or(opportunity < uncapped_opportunity) as is_capped
    from {{ ref('customer_opportunities') }}
    group by {{ keys }}
{%- endmacro %}
