{# The columns that were sent beside the native ones, as pairs of their name in the source and in the models.
   One that clashes with a column of ours gets the prefix `sent_`. #}
{% macro sent_columns(entity) %}
    {%- set ours = {
        'events': (
            'event_key session_key position session_date next_view_at earlier_views tie_break is_page_view page_host'
            ~ ' tagged_source tagged_medium tagged_campaign lacks_rate contact_lookup source_session_id started_at ended_at'
            ~ ' events page_views is_bounce conversions time_on_site_seconds entry_page exit_page visitor_type is_bot'
            ~ ' campaign_group is_channel_sent amounts_without_rate traffic_source traffic_medium searches cart_type'
            ~ ' has_paid_click may_name_origin is_arrival unconverted session_in_day'
        ).split(),
        'order_items': (
            'source order_date status_class contact_lookup is_counted left_out_reason list_revenue discounts'
            ~ ' source_currency source_revenue slice_date pricing_month'
        ).split()
    }.get(entity, []) -%}
    {%- set columns = [] -%}
    {%- for name in fact('sent_columns.' ~ entity, []) -%}
        {%- do columns.append((quoted(name), quoted('sent_' ~ name if name in ours else name))) -%}
    {%- endfor -%}
    {{ return(columns) }}
{% endmacro %}


{# Continues a select list with the sent columns: those of a model, or those of the source that `renamed_from` names.
   Under a prefix they cannot clash with the working columns of the models that they pass through. #}
{% macro and_sent_columns(entity, renamed_from=none, table=none, from_prefix='', as_prefix='', apart_from=(), taken=()) -%}
    {%- for sent_name, name in sent_columns(entity) if name[1:-1] not in apart_from -%}
        {%- set column = renamed_from ~ '.' ~ sent_name if renamed_from else '"' ~ from_prefix ~ name[1:] %},
    {{ table ~ '.' if table }}{{ column }} as "{{ 'sent_' if name[1:-1] in taken else as_prefix }}{{ name[1:] }}
    {%- endfor -%}
{%- endmacro %}


{# Every event has these columns. Sessions have them only once they are sent, like the user's own. #}
{% macro event_links() %}
    {{ return(['order_id', 'experience_id', 'variant']) }}
{% endmacro %}


{# A select list that aggregates each column under its own name. `$` stands for the column. #}
{% macro each_column(columns, aggregate) -%}
    {%- for column in columns -%}
        {{ aggregate | replace('$', column) }} as {{ column }}{{ ',\n    ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{% macro contact_attributes() %}
    {{ return(['name', 'email', 'identifiers', 'customer_group'] + sent_columns('contacts') | map('first') | list) }}
{% endmacro %}
