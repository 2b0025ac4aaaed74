{# True for instants from each pair's first day until before its second. Plain bounds let DuckDB skip the other files. #}
{% macro in_ranges(instant, ranges) -%}
    (false {%- for start, end in ranges %} or (
        {{ instant }} >= {{ local_midnight("date '" ~ start ~ "'") }} and {{ instant }} < {{ local_midnight("date '" ~ end ~ "'") }}
    ){% endfor -%})
{%- endmacro %}

{# The same for months, given as their first days. #}
{% macro in_months(instant, months) -%}
    {%- set runs = [] -%}
    {%- for month in months | sort -%}
        {%- set following = (month + modules.datetime.timedelta(days=31)).replace(day=1) -%}
        {%- do runs.append((runs.pop()[0] if runs and runs[-1][1] == month else month, following)) -%}
    {%- endfor -%}
    {{ in_ranges(instant, runs) }}
{%- endmacro %}

{# Repeats a query over the months that this build replaces, and hands it the condition on their lines and a line's
   month. Grouping a few million lines at a time is quicker than grouping them all at once. #}
{% macro for_changed_months() -%}
    {%- set shares = call_plugin('due_months', node_id=model.unique_id) if execute and model.resource_type == 'model' else none -%}
    {%- for months in shares or [none] -%}
        {{ ' union all ' if not loop.first }}{{ caller(
            'true' if months is none else in_months('ordered_at', months),
            "date '" ~ months[0] ~ "'" if months and months | length == 1 else month_of('order_date')
        ) }}
    {%- endfor -%}
{%- endmacro %}
