{# An aggregate over an order's lines. A return may name whoever booked it, so the sale's customer goes first. #}
{% macro order_customer(amount='revenue') -%}
    coalesce(min(customer_id) filter ({{ amount }} >= 0), min(customer_id) filter ({{ amount }} is null or {{ amount }} < 0))
{%- endmacro %}


{# Whether some lines only take money off. `top_sign` is the sign of their largest revenue. #}
{% macro is_return(top_sign, revenue) -%}
    ({{ top_sign }} <= 0 and {{ revenue }} < 0)
{%- endmacro %}


{% macro is_shared_account(customer_id) -%}
    {%- set accounts = setting('attribution.shared_accounts', []) -%}
    {{ customer_id ~ ' in ' ~ text_list(accounts) if accounts else 'false' }}
{%- endmacro %}


{# A shop prints `#1001` where its pages send `1001`. #}
{% macro loose_order_id(order_id) -%}
    lower(ltrim({{ order_id }}, '#'))
{%- endmacro %}


{# A query that gives the order for each other id that a tracker may know it by, such as Shopify's internal number. #}
{% macro order_aliases() -%}
    select order_alias, min(order_id) as aliased_id
    from {{ source('collection', 'order_items') }}
    where {{ is_in_use('order_items.order_alias') }} and order_alias is not null
    group by order_alias
{%- endmacro %}


{# The last instant of the day if a time is only a date, else null. Ingest has read that as midnight in some zone. #}
{% macro end_of_bare_date(instant) -%}
    case
        {#- Every zone's midnight falls on a quarter of an hour, which spares most rows a look at the calendar. #}
        when epoch_us({{ instant }}) % 900000000 <> 0 then null
        {%- for zone in ([setting('timezone')] + fact('sales_zones', [])) | unique %}
            {%- set day = 'timezone(' ~ text(zone) ~ ', ' ~ instant ~ ')::date' %}
            {%- if zone == 'UTC' %}
                when epoch_us({{ instant }}) % 86400000000 = 0
                    then make_timestamptz(epoch_us({{ instant }}) + 86400000000 - 1)
            {%- else %}
                when {{ instant }} = timezone({{ text(zone) }}, {{ day }}::timestamp)
                    then make_timestamptz(epoch_us(timezone({{ text(zone) }}, ({{ day }} + 1)::timestamp)) - 1)
            {%- endif %}
        {%- endfor %}
    end
{%- endmacro %}


{# For a test that reads `fct_orders`. Attribution and the cohorts take most orders from sums, which a replacement of
   that model cannot change. Only then need all orders be read. #}
{% macro orders_are_replaced() %}
    {{ return(execute and 'model.footfall.fct_orders' not in model.depends_on.nodes) }}
{% endmacro %}
