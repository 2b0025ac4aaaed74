{# What is left of a status without its case, accents, separators and WooCommerce's prefix. `-1` is not `1`. #}
{% macro status_word(status) -%}
    case
        when regexp_matches({{ status }}, '\pL')
            then regexp_replace(strip_accents(lower({{ status }})), '^wc[_-]|[\s\pZ_./,:()-]', '', 'g')
        else {{ status }}
    end
{%- endmacro %}


{% macro has_statuses() %}
    {{ return(is_in_use('order_items.status', 'orders.status')) }}
{% endmacro %}


{# Joins `statuses`, for `status_class()` to read. #}
{% macro join_statuses(status) -%}
    {%- if has_statuses() -%}
        left join {{ ref('int_statuses') }} as statuses on {{ status }} = statuses.status
    {%- endif -%}
{%- endmacro %}

{# Why a status keeps its lines from counting, and null for that of a sale. #}
{% macro status_class() -%}
    {{ if_joined(has_statuses(), 'statuses.status_class') }}::varchar
{%- endmacro %}


{# One of the statuses that Sitecore CDP has. Needs `join_statuses`. #}
{% macro export_status(status) -%}
    case
        when {{ status_class() }} = 'not_a_sale' then 'CANCELLED'
        when {{ status_class() }} = 'unknown_status' then 'UNKNOWN'
        when {{ status_class() }} is not null then upper({{ status_class() }})
        when lower({{ status }}) in ('confirmed', 'unknown') then upper({{ status }})
        else 'PURCHASED'
    end
{%- endmacro %}
