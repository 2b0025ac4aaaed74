{# Asks Footfall's plugin. `store_relation` returns nothing, so the answer comes back in the request. #}
{% macro call_plugin(action) %}
    {%- set request = {'action': action, 'arguments': kwargs} -%}
    {%- do adapter.store_relation('footfall', none, [], '', '', request) -%}
    {{ return(request.get('answer')) }}
{% endmacro %}


{# A fact about this build, by its dotted name, or `unparsed` while dbt parses. Unit tests set facts as vars. #}
{% macro fact(name, unparsed=none) %}
    {%- if not execute -%}
        {{ return(unparsed) }}
    {%- endif -%}
    {%- set is_unit_test = model.resource_type == 'unit_test' -%}
    {%- set found = namespace(value=call_plugin('facts', is_unit_test=is_unit_test)) -%}
    {%- for step in name.split('.') -%}
        {%- set found.value = found.value[step] -%}
    {%- endfor -%}
    {{ return(var(name, found.value) if is_unit_test else found.value) }}
{% endmacro %}


{# A value from footfall.toml, such as `setting('insights.segment')`. #}
{% macro setting(name, unparsed=none) %}
    {{ return(fact('settings.' ~ name, unparsed)) }}
{% endmacro %}


{% macro commit_and_publish(results) %}
    {%- if execute and flags.WHICH in ('run', 'build', 'seed') -%}
        {%- set message = call_plugin('finish', results=results) -%}
        {%- if message -%}
            {%- do log(message, info=true) -%}
        {%- endif -%}
    {%- endif -%}
{% endmacro %}
