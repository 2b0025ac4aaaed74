{# Queries for a model's `changed_days`: each gives the days on which the `changed` rows of one entity were used. #}

{# An event changes only its own session, which began on its day or the one before. Days have 23 to 25 hours. #}
{% macro days_of_events(condition) -%}
    select occurred_at - to_hours(unnest([0, 13, 26])) from events where {{ condition }}
{%- endmacro %}

{% macro days_with_label() -%}
    {%- set is_labelled -%}
        {%- for column in varargs -%}
            {{ ' or ' if not loop.first }}{{ label_key(column) }} in (select {{ label_key('id') }} from changed)
        {%- endfor -%}
    {%- endset -%}
    {{ days_of_events(is_labelled) }}
{%- endmacro %}

{% macro days_with_goal() -%}
    {{ days_of_events(
        "engagement_value is null and lower(type) = 'goal' and (name in (select name from changed) or "
        ~ label_key('name') ~ " in (select " ~ label_key('id') ~ " from labels where label in (select name from changed)))"
    ) }}
{%- endmacro %}

{# From a changed rate's date until the next rate's, give or take a day for the time zone. #}
{% macro days_with_rate() -%}
    {{ days_of_events(
        "monetary_value <> 0 and exists (from changed where coalesce(events.currency = changed.currency, true)
        and events.occurred_at >= changed.valid_from - 1 and events.occurred_at < (
            select coalesce(min(valid_from), date '9999-01-01') + 1 from exchange_rates as later
            where later.currency = changed.currency and later.valid_from > changed.valid_from))"
    ) }}
{%- endmacro %}

{% macro days_with_campaign() -%}
    select session_date from fct_sessions where campaign in (select campaign from changed)
{%- endmacro %}

{% macro days_with_channel_rule() -%}
    select session_date from fct_sessions
    where not is_channel_sent and exists (from changed where {{ matches_channel_rule('fct_sessions', 'changed') }})
{%- endmacro %}
