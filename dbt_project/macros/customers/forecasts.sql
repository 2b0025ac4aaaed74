{# A method's forecast: its weight on the fitted model, and the rest on the last quarter again. #}
{% macro weighted_forecast(weight, by_model, last_quarter) -%}
    try_cast(
        {{ weight }} * ({{ by_model }})::double + (1 - {{ weight }}) * greatest({{ last_quarter }}, 0)::double
        as decimal(18, 4)
    )
{%- endmacro %}


{# Exact, so that a sum of squares does not depend on the order of its rows. #}
{% macro squared(amount) -%}
    ({{ amount }})::decimal(19, 4) * ({{ amount }})::decimal(19, 4)
{%- endmacro %}


{# How much of something goes with a forecast, at its past rate to revenue. Null where returns left no revenue. #}
{% macro at_past_rate(forecast, amount, revenue) -%}
    try_cast(if({{ revenue }} > 0, {{ forecast }} * ({{ amount }}::double / {{ revenue }}::double), null) as decimal(18, 4))
{%- endmacro %}
