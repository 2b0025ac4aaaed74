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


{# How often each of `sessions` has each key of an event dimension. #}
{% macro keys_by_session(events, dimension) -%}
    with own_events as (
        select spans.session_id as _session_id, events.*
        from {{ events }} as events
        inner join (
            select
                session_id, visitor_id, source_session_id, started_at, ended_at,
                unnest(list_distinct([session_date, {{ local_date('ended_at') }}])) as event_date
            from sessions
        ) as spans on {{ is_in_session('events', 'spans', local_date('events.occurred_at')) }}
    )

    select _session_id, {{ dimension_key(dimension.key) }} as _key, count(*) as _count
    from own_events
    where {{ dimension.get('where') or 'true' }}
    group by all
{%- endmacro %}


{# Joins events to their stored sessions. Each session stands under each `event_date` that it touches, so that an event
   is compared with few of them. #}
{% macro is_in_session(events, sessions, event_date) -%}
    {{ events }}.visitor_id = {{ sessions }}.visitor_id
    and {{ event_date }} = {{ sessions }}.event_date
    and {{ events }}.source_session_id is not distinct from {{ sessions }}.source_session_id
    and {{ events }}.occurred_at between {{ sessions }}.started_at and {{ sessions }}.ended_at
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

{# The same columns, from rows that already have them. #}
{% macro summed_measures() -%}
    {{ each_column(['visits', 'page_views', 'bounces', 'conversions', 'engagement_value'], 'sum($)::bigint') }},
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


{# Joins the name that `labels` gives an id. #}
{% macro join_label(alias, id) -%}
    {%- if is_in_use('labels') -%}
    left join (
        select {{ label_key('id') }} as id, min(label) as label from {{ source('collection', 'labels') }} group by all
    ) as {{ alias }} on {{ label_key(id) }} = {{ alias }}.id
    {%- endif -%}
{%- endmacro %}

{# GUIDs are written in either case, with or without braces. #}
{% macro label_key(id) -%}
    lower(trim({{ id }}, '{}'))
{%- endmacro %}

{% macro label_or(alias, id) -%}
    coalesce({{ if_joined(is_in_use('labels'), alias ~ '.label') }}, {{ id }})
{%- endmacro %}
