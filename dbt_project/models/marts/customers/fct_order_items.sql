{{ config(materialized='pinned_view', meta={'keeps_sent_columns': true}) }}

{%- set has_lookups = has_contact_lookups() %}
{%- set has_merges = is_in_use('contacts.merged_into') %}
{%- set has_products = is_in_use('products') %}
{%- set sent_id = 'coalesce(lines.customer_id, ' ~ if_joined(has_lookups, 'found.contact_id') ~ ')' %}
{#- Some systems send a return with a positive quantity, and some list stock that was written off among the sales. #}
{%- set units -%}
    case
        when lines.revenue < 0 then -abs(lines.quantity)
        when lines.revenue = 0 and lines.quantity < 0 and {{ sent_id }} is null then 0
        else lines.quantity
    end
{%- endset %}

with priced as (
    select
        lines.* replace (
            coalesce({{ if_joined(has_merges, 'survivors.surviving_id') }}, {{ sent_id }}) as customer_id,
            coalesce({{ if_joined(has_products, 'products.product_name') }}, lines.product_name) as product_name,
            {{ line_amount('lines.revenue') }} as revenue,
            coalesce(
                {{ line_amount('coalesce(lines.revenue - lines.margin, lines.cost)') }},
                {{ if_joined(has_products, times('products.unit_cost', units)) }}
            ) as cost
        ),
        lines.revenue as source_revenue,
        {{ units }} as _units,
        {{ line_amount(times('abs(lines.list_price)', units)) }} as list_revenue,
        cast(map {
            {%- for column in fact('discount_columns', []) %}
                {{ text(column) }}: {{ line_amount('try_cast(lines.' ~ quoted(column) ~ ' as decimal(18, 4))') }},
            {%- endfor %}
        } as map (varchar, decimal(18, 4))) as discounts,
        case
            when lines._tracker_reason = 'replaced_by_shop' then lines._tracker_reason
            when lines.status_class in ('cancelled', 'payment_pending', 'not_a_sale') then lines.status_class
            -- A return is left out only together with its sale, or the money would be taken off twice.
            when lines.revenue >= 0 and lines.status_class = 'refunded' then 'refunded'
            when lines.revenue < 0 and {{ if_joined(
                has_statuses(), '(refunds.is_refunded_whole or lines.product_id in refunds.refunded_product_ids)'
            ) }} then 'refunded'
            {%- if has_statuses() %}
                when credit_notes.revenue is not null then 'refunded'
            {%- endif %}
            when lines._tracker_reason is not null then lines._tracker_reason
            when {{ is_excluded('lines', 'products') }} then 'excluded'
            when lines.revenue is null then 'no_amount'
            when lines.status_class = 'unknown_status' then lines.status_class
            when {{ is_report_currency('sales_money', 'lines.currency') }} then null
            when {{ rate() }} is null then 'no_rate'
        end as left_out_reason
    from {{ ref('stg_order_items') }} as lines
    {%- if has_lookups %}
        left join {{ ref('int_found_customers') }} as found on lines.contact_lookup = found.contact_lookup
    {%- endif %}
    {%- if has_merges %}
        left join {{ ref('int_contact_merges') }} as survivors on {{ sent_id }} = survivors.contact_id
    {%- endif %}
    {%- if has_statuses() %}
        left join {{ ref('int_refunded_orders') }} as refunds on lines.order_id = refunds.order_id
        left join {{ ref('int_credit_notes') }} as credit_notes
            on
                lines.revenue = credit_notes.revenue and lines.ordered_at = credit_notes.ordered_at
                {%- for column in ['order_id', 'customer_id', 'contact_lookup', 'product_id'] %}
                    and lines.{{ column }} is not distinct from credit_notes.{{ column }}
                {%- endfor %}
    {%- endif %}
    {%- if has_products or setting('insights.exclude') %}
        left join {{ source('collection', 'products') }} as products on lines.product_id = products.product_id
    {%- endif %}
    {{ join_rates('sales_money', 'lines.currency', 'lines.order_date') }}
)

select
    order_id,
    line_id,
    ordered_at,
    order_date,
    customer_id,
    customer_name,
    customer_group,
    product_id,
    product_name,
    _units as quantity,
    revenue,
    cost,
    (revenue - cost)::decimal(18, 4) as margin,
    list_revenue,
    discounts,
    status,
    left_out_reason is null as is_counted,
    left_out_reason,
    source,
    currency as source_currency,
    source_revenue
{{ and_sent_columns('order_items') }}
from priced
