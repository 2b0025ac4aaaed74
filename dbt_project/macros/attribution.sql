{% macro attribution_models() %}
    {{ return(['first_touch', 'last_touch', 'last_non_direct', 'linear', 'position_based', 'time_decay']) }}
{% endmacro %}


{# A sum of floats, to nine places, that does not depend on the order of the rows. #}
{% macro exact_sum(value) -%}
    round(sum(({{ value }})::decimal(30, 12)), 9)::double
{%- endmacro %}


{# What is left of a name when case and the choice of separator are ignored. #}
{% macro loose_name(name) -%}
    trim(regexp_replace(lower({{ name }}), '([\s_+-]|%20)+', ' ', 'g'))
{%- endmacro %}


{# A query that gives each `name` in a column of the visits and the spend the `spelling` under which it is reported.
   Case never tells names apart. A name that only the spend has joins the visits' one that differs from it just in
   its separators, if there is exactly one. The spelling is the one with the most visits. #}
{% macro shared_spellings(column, visits, spend) -%}
    with names as (
        select name, sum(visits) as visits
        from (select {{ column }} as name, visits from {{ visits }} union all select {{ column }}, 0 from {{ spend }})
        group by name
    ),

    usual as (
        select lower(name) as lowered, arg_min(name, (-visits, name)) as spelling, sum(visits) > 0 as has_visits
        from names
        group by lowered
    ),

    near as (
        select {{ loose_name('lowered') }} as loose, min(spelling) as spelling
        from usual
        where has_visits
        group by loose
        having count(*) = 1
    )

    select names.name, coalesce(near.spelling, usual.spelling) as spelling
    from names
    inner join usual on lower(names.name) = usual.lowered
    left join near on {{ loose_name('names.name') }} = near.loose
{%- endmacro %}
