{# Computes a value once, and hands its name to the expression that is wrapped in this call. #}
{% macro with_value(name, value) -%}
    [{{ caller('_' ~ name) }} for _{{ name }} in [{{ value }}]][1]
{%- endmacro %}


{% macro host_of(url) -%}
    nullif(rtrim(
        regexp_extract(lower({{ url }}), '^(?:(?:[a-z][a-z0-9+.-]*:)?//)?(?:[^/?#]*@)?(?:(?:www|\*)\.)?([^/?#:]*)', 1), '.'
    ), '')
{%- endmacro %}


{% macro is_host_or_below(host, domain) -%}
    ({{ host }} = {{ domain }} or ends_with({{ host }}, '.' || {{ domain }}))
{%- endmacro %}


{% macro is_own_host(host) -%}
    (false {%- for own in setting('own_hosts', []) %} or {{ is_host_or_below(host, host_of(text(own))) }}{% endfor %})
{%- endmacro %}


{# The rows of the seed `url_parameters`, each name as a regular expression. They are read while the model compiles,
   because DuckDB is fast only with a constant pattern. Unit tests see the real seed. #}
{% macro url_parameters() %}
    {%- set is_unit_test = execute and model.resource_type == 'unit_test' -%}
    {%- set seed = target.schema ~ '.url_parameters' if is_unit_test else ref('url_parameters') -%}
    {%- set query -%}
        select replace(regexp_escape(trim(parameter)), '\*', '[^=&#]*'), lower(trim(kind)), source::varchar
        from {{ seed }} where trim(parameter) <> '' order by all
    {%- endset -%}
    {%- set rows = [] -%}
    {%- for pattern, kind, source in (run_query(query) if execute else []) -%}
        {%- do rows.append({'pattern': pattern, 'kind': kind, 'source': source}) -%}
    {%- endfor -%}
    {{ return(rows) }}
{% endmacro %}


{# True if a URL has a value for any of these rows of `url_parameters()`. #}
{% macro has_parameter(url, parameters) -%}
    {%- if parameters -%}
        case when contains({{ url }}, '=')
            then regexp_matches({{ url }}, {{ text('(?i)[?&#;](?:' ~ parameters | join('|', 'pattern') ~ ')=[^&#]') }})
            else false
        end
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}
