{# An aggregate over an order's lines. A return may name whoever booked it, so the sale's customer goes first. #}
{% macro order_customer() -%}
    coalesce(min(customer_id) filter (revenue >= 0), min(customer_id) filter (revenue is null or revenue < 0))
{%- endmacro %}


{# The aggregates that make one order of some lines. #}
{% macro order_figures() -%}
    coalesce(min(ordered_at) filter (revenue >= 0), min(ordered_at)) as ordered_at,
    max(revenue) <= 0 and sum(revenue) < 0 as is_return,
    sum(revenue)::decimal(18, 4) as revenue,
    sum(margin)::decimal(18, 4) as margin,
    (sum(revenue) - coalesce(sum(revenue) filter (margin is null), 0))::decimal(18, 4) as revenue_with_margin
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


{# A hook. Grouping millions of orders would fill any memory limit, and is little slower when it spills to the disk.
   The lower limit holds until this build ends. #}
{% macro spill_many_orders(least_lines=10000000, bytes_per_thread=700000000) -%}
    {%- set query -%}
        select least(
            parse_formatted_bytes(current_setting('memory_limit')),
            {{ bytes_per_thread }} * greatest(2, current_setting('threads'))
        ) || 'B'
        from {{ ref('int_sales_days') }}
        having sum(line_count) >= {{ least_lines }}
    {%- endset -%}
    {%- for row in (run_query(query).rows if execute else []) -%}
        set memory_limit = {{ text(row[0]) }}
    {%- endfor -%}
{%- endmacro %}
