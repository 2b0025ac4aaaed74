{# Replaces the days in scope, even with no rows. `ref()` still means the whole table. #}
{% materialization by_day, adapter='duckdb' %}
    {{ return(build_partitions()) }}
{% endmaterialization %}

{# Replaces the months whose lines have changed. The model reads only those with `for_changed_months`. #}
{% materialization by_month, adapter='duckdb' %}
    {{ return(build_partitions()) }}
{% endmaterialization %}

{# The same, for some batches of customers at a time. The views that the model reads hold only their lines. #}
{% materialization by_batch, adapter='duckdb' %}
    {{ return(build_partitions()) }}
{% endmaterialization %}

{# Published as a view over the collection's files as they were at this build, so 41 million lines are not copied. #}
{% materialization pinned_view, adapter='duckdb' %}
    {% do call_plugin('view', node_id=model.unique_id, query=sql) %}
    {{ return(build_whole('view')) }}
{% endmaterialization %}


{# Computed for the scope at hand and never stored. #}
{% materialization working_table, adapter='duckdb' %}
    {{ return(build_whole('table')) }}
{% endmaterialization %}


{% materialization working_view, adapter='duckdb' %}
    {{ return(build_whole('view')) }}
{% endmaterialization %}


{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% if model.language == 'sql' %}
        {{ return(build_whole('table')) }}
    {% endif %}
    {% do call_plugin('drop_relation', node_id=model.unique_id) %}
    {% do run_hooks(pre_hooks) %}
    {# dbt runs Python only from a statement that stands in the materialization itself. #}
    {% call statement('main', language='python') -%}
        {{ create_table_as(false, this, model.compiled_code, 'python') }}
    {%- endcall %}
    {% do run_hooks(post_hooks) %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}


{# Stored like a table: the working models that it may read are gone once dbt ends. #}
{% materialization view, adapter='duckdb' %}
    {{ return(build_whole('table')) }}
{% endmaterialization %}


{% materialization incremental, adapter='duckdb' %}
    {% do exceptions.raise_compiler_error(
        "Footfall has no incremental models. Remove the config, or use materialized='by_day' to build only changed days."
    ) %}
{% endmaterialization %}


{% materialization snapshot, adapter='duckdb' %}
    {% do exceptions.raise_compiler_error(
        "Footfall has no snapshots: every table has to be rebuildable from the collection."
    ) %}
{% endmaterialization %}


{% macro build_partitions() %}
    {%- set due = call_plugin('partitions', node_id=model.unique_id) -%}
    {%- set query -%}
        select * from ({{ model.compiled_code }}
        ) where {{ is_in_ranges(adapter.quote(due.column or ''), due.ranges) }}
    {%- endset -%}
    {% do call_plugin('drop_relation', node_id=model.unique_id) %}
    {% do run_hooks(pre_hooks) %}
    {# Rows that a working table already holds are not copied, and those of `for_changed_months` go straight to files. #}
    {%- set is_by_runs = due.column and "getvariable('months_start')" in model.compiled_code -%}
    {% do create_in_memory('view' if is_by_runs or config.meta_get('only_selects_columns') else 'table', due.relation, query) %}
    {% do call_plugin('write_months', node_id=model.unique_id) if is_by_runs %}
    {% do call_plugin('new_rows', node_id=model.unique_id) %}
    {% do run_hooks(post_hooks) %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmacro %}

{% macro build_whole(kind) %}
    {% do call_plugin('drop_relation', node_id=model.unique_id) %}
    {% do run_hooks(pre_hooks) %}
    {% do create_in_memory(kind, this, model.compiled_code) %}
    {% do run_hooks(post_hooks) %}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}


{% macro create_in_memory(kind, relation, code) %}
    {%- set has_contract = config.get('contract').enforced -%}
    {% call statement('main') -%}
        {%- if kind == 'table' and model.columns.values() | selectattr('constraints') | list -%}
            {{ create_table_as(false, relation, code) }}
        {%- else -%}
            {{ config.get('sql_header') or '' }}
            create {{ kind }} {{ relation }} as {{ code }}
        {%- endif -%}
    {%- endcall %}
    {% if has_contract %}
        {% do call_plugin('contract', node_id=model.unique_id, relation=relation | string) %}
    {% endif %}
{% endmacro %}
