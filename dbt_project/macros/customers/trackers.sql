{# True for a source whose sales a browser or an app reported. Any other is a shop's or an ERP's own record. #}
{% macro is_tracker(source) -%}
    ({{ source }} in ({% for name in fact('tracker_sources', ['']) %}{{ text(name) }}{{ ', ' if not loop.last }}{% endfor %}))
{%- endmacro %}


{# Like `is_in_use`, for the sales of trackers. The files' statistics answer this, so no line is read. #}
{% macro has_tracker_sales() %}
    {%- set sources -%}
        select _source from {{ source('collection', 'order_items') }}
        union all
        select _source from {{ source('collection', 'orders') }}
    {%- endset -%}
    {%- if not execute or model.resource_type == 'unit_test' -%}
        {{ return(true) }}
    {%- endif -%}
    {%- set query = 'from (' ~ sources ~ ') where ' ~ is_tracker('_source') ~ ' limit 1' -%}
    {{ return(is_in_use('order_items', 'orders') and run_query(query).rows | length > 0) }}
{% endmacro %}


{# For a join: a tracker's order says nothing about a shop's lines. With `or`, older DuckDBs would pair all rows. #}
{% macro order_applies(order_source, is_tracked_line) -%}
    {{ is_tracker(order_source) }} <= {{ is_tracked_line }}
{%- endmacro %}


{# False for a tracker's line that the shop's stand in place of. #}
{% macro is_own_sale(left_out_reason) -%}
    coalesce({{ left_out_reason }} not in ('replaced_by_shop', 'same_days_as_shop'), true)
{%- endmacro %}
