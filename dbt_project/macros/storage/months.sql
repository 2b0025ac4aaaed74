{# True for instants in these months, given as their first days. Plain bounds let DuckDB skip the other files. #}
{% macro in_months(instant, months) -%}
    {%- set runs = [] -%}
    {%- for month in months | sort -%}
        {%- set following = (month + modules.datetime.timedelta(days=31)).replace(day=1) -%}
        {%- do runs.append((runs.pop()[0] if runs and runs[-1][1] == month else month, following)) -%}
    {%- endfor -%}
    (false {%- for start, end in runs %} or (
        {{ instant }} >= {{ local_midnight("date '" ~ start ~ "'") }} and {{ instant }} < {{ local_midnight("date '" ~ end ~ "'") }}
    ){% endfor -%})
{%- endmacro %}

{# True for the months that this build replaces. #}
{% macro in_due_months(instant) -%}
    {%- set months = ask_footfall('due_months') if execute and model.resource_type != 'unit_test' else none -%}
    {{ 'true' if months is none else in_months(instant, months) }}
{%- endmacro %}

{# Keeps the rows of the customers in this build's batches. #}
{% macro join_batches(customer_id) -%}
    {%- if fact('is_some_batches') -%}
        semi join batch_customers on {{ customer_id }} is not distinct from batch_customers.member_id
    {%- endif -%}
{%- endmacro %}
