{# True for instants from each pair's first day until before its second. Plain bounds let DuckDB skip the other files. #}
{% macro in_ranges(instant, ranges) -%}
    (false {%- for start, end in ranges %} or (
        {{ instant }} >= {{ local_midnight("date '" ~ start ~ "'") }} and {{ instant }} < {{ local_midnight("date '" ~ end ~ "'") }}
    ){% endfor -%})
{%- endmacro %}

{# Hands a query the condition on the lines of the months that are being built, and a line's month. The query is then
   run for a few months at a time, with these variables set, since grouping a few million lines at once is quickest. #}
{% macro for_changed_months() -%}
    {{ caller(
        'ordered_at >= ' ~ local_midnight("coalesce(getvariable('months_start'), date '1000-01-01')")
        ~ ' and ordered_at < ' ~ local_midnight("coalesce(getvariable('months_end'), date '9000-01-01')"),
        "coalesce(getvariable('only_month'), " ~ month_of('order_date') ~ ')'
    ) }}
{%- endmacro %}
