{# A method's forecast: its weight on the fitted model, and the rest on the last quarter again. #}
{% macro weighted_forecast(weight, by_model, last_quarter) -%}
    ({{ weight }} * ({{ by_model }})::double + (1 - {{ weight }}) * greatest({{ last_quarter }}, 0)::double)::decimal(18, 4)
{%- endmacro %}


{# Exact, so that a sum of squares does not depend on the order of its rows. #}
{% macro squared(amount) -%}
    ({{ amount }})::decimal(19, 4) * ({{ amount }})::decimal(19, 4)
{%- endmacro %}


{# How much of something came with each unit of revenue. Null where returns have left no revenue. #}
{% macro per_revenue(amount, revenue) -%}
    if({{ revenue }} > 0, {{ amount }}::double / {{ revenue }}::double, null)
{%- endmacro %}
