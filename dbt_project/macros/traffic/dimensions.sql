{# The session dimensions of traffic_daily: the built-in ones, then those in footfall.toml. #}
{% macro session_dimensions() %}
    {%- set dimensions = {'total': {'key': "'all'"}} -%}
    {%- for name in [
        'channel', 'campaign', 'campaign_group', 'referring_site', 'country', 'region', 'city', 'device', 'browser',
        'os', 'language', 'entry_page', 'exit_page', 'visitor_type'
    ] -%}
        {%- do dimensions.update({name: {'key': name}}) -%}
    {%- endfor -%}
    {%- do dimensions.update(own_dimensions('session')) -%}
    {{ return(dimensions) }}
{% endmacro %}


{% macro own_dimensions(level) %}
    {%- set dimensions = {} -%}
    {%- for name, dimension in setting('traffic.dimensions', {}).items() if dimension.level == level -%}
        {%- do dimensions.update({name: dimension}) -%}
    {%- endfor -%}
    {{ return(dimensions) }}
{% endmacro %}


{% macro dimension_key(expression) -%}
    coalesce(({{ expression }})::varchar, '(none)')
{%- endmacro %}


{% macro session_measures() -%}
    count(*) as visits,
    sum(page_views)::bigint as page_views,
    count_if(is_bounce)::bigint as bounces,
    sum(conversions)::bigint as conversions,
    sum(engagement_value)::bigint as engagement_value,
    sum(monetary_value)::decimal(18, 4) as monetary_value,
    sum(time_on_site_seconds)::bigint as time_on_site_seconds
{%- endmacro %}


{# The columns of a session that come from its first event that has one. #}
{% macro first_sent_attributes() %}
    {{ return([
        'contact_id', 'contact_lookup', 'site', 'session_number', 'channel', 'campaign', 'country', 'region', 'city',
        'device', 'browser', 'os', 'language', 'user_agent'
    ] + sent_columns('events') | map('last') | list) }}
{% endmacro %}


{# Joins the name that `labels` gives an id. GUIDs are written in either case, with or without braces. #}
{% macro join_label(alias, id) -%}
    {%- if is_in_use('labels') -%}
    left join (
        select lower(trim(id, '{}')) as id, min(label) as label from {{ source('collection', 'labels') }} group by all
    ) as {{ alias }} on lower(trim({{ id }}, '{}')) = {{ alias }}.id
    {%- endif -%}
{%- endmacro %}

{% macro label_or(alias, id) -%}
    coalesce({{ if_joined(is_in_use('labels'), alias ~ '.label') }}, {{ id }})
{%- endmacro %}
