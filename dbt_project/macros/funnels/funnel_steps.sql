{# `footfall funnel` and the Funnels page call this folder's macros too, without dbt. What these use of dbt
   has to be in analysis/funnel_macros.py. #}

{# For each of a funnel's steps, two conditions on fct_events: the `exact` one, and a `rough` one that is much quicker
   and lets more events through. Its events have its `type`, and a `column` with its `ending`.
   `parameters` are the rows of `url_parameters()`. #}
{% macro funnel_conditions(funnel, parameters) %}
    {%- set patterns = funnel.parts | selectattr(0, '==', 'page') | map('last') | list -%}
    {%- set names = funnel_page_names(patterns, parameters) if patterns else {} -%}
    {%- set conditions = [] -%}
    {%- for kind, value in funnel.parts -%}
        {%- if kind == 'page' -%}
            {%- do conditions.append(funnel_page_conditions(names[value])) -%}
        {%- else -%}
            {%- set type = value if kind == 'type' else kind -%}
            {%- set is_of_type = 'type = lower(' ~ text(type) ~ ')' -%}
            {%- set exact = is_of_type if kind == 'type' else is_of_type ~ ' and name = ' ~ text(value) -%}
            {%- set ending = '' if kind == 'type' else value -%}
            {%- do conditions.append({'exact': exact, 'rough': exact, 'type': type | lower, 'column': 'name', 'ending': ending}) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(conditions) }}
{% endmacro %}


{# Whether one event could match both. #}
{% macro funnel_steps_overlap(one, other) %}
    {%- set may_end_alike = one.ending.endswith(other.ending) or other.ending.endswith(one.ending) -%}
    {{ return(one.type == other.type and (one.column != other.column or may_end_alike)) }}
{% endmacro %}


{# Each pattern as pages are named. They are read while the query is written, since only a constant pattern is fast. #}
{% macro funnel_page_names(patterns, parameters) %}
    {%- set named = with_page_name('(select unnest(' ~ text_list(patterns) ~ ') as pattern)', 'pattern', parameters) -%}
    {%- set names = {} -%}
    {%- for pattern, name in run_query('select pattern, coalesce(_page_name, pattern) as name from (' ~ named ~ ')') -%}
        {#- A host alone gains a slash, which after a star would leave only the home page. -#}
        {%- do names.update({pattern: name[:-1] if pattern.endswith('*') and name.endswith('*/') else name}) -%}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}


{% macro funnel_page_conditions(pattern) %}
    {%- set pieces = pattern.split('*') -%}
    {%- set checks = ['ends_with(page, ' ~ text(pieces[-1]) ~ ')'] -%}
    {%- for piece in pieces[:-1] if piece -%}
        {%- do checks.append('contains(page, ' ~ text(piece) ~ ')') -%}
    {%- endfor -%}
    {%- set exact -%}
        case
            when not ({{ checks | join(' and ') }} and type = 'page_view') then false
            when page = {{ text(pattern) }} then true
            else regexp_full_match(
                page,
                '(?s){{ '(?:[A-Za-z][\\w+.-]*://[^/]*)?' if pattern.startswith('/') }}'
                {%- for piece in pieces %} {{ "|| '.*' " if not loop.first }}|| regexp_escape({{ text(piece) }}){% endfor %}
            )
        end
    {%- endset -%}
    {{ return({'exact': exact, 'rough': checks | join(' and '), 'type': 'page_view', 'column': 'page', 'ending': pieces[-1]}) }}
{% endmacro %}
