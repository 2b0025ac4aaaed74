{# A row if two sets of rows differ in the total of any of these columns. #}
{% macro differing_totals(model, ours, theirs, columns=['revenue', 'margin', 'quantity']) %}
    {%- set sums -%}
        {% for column in columns %}sum({{ column }}){{ ', ' if not loop.last }}{% endfor %}
    {%- endset -%}
    select ours.totals as ours, theirs.totals as theirs
    from (select row({{ sums }}) as totals from {{ ours }}) as ours
    cross join (select row({{ sums }}) as totals from {{ theirs }}) as theirs
    where {{ is_up_to_date(model) }} and ours.totals is distinct from theirs.totals
{% endmacro %}
