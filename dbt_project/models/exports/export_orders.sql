{{ config(materialized='working_view') }}

{%- set status = 'coalesce(orders.status, from_lines.status)' %}

with from_lines as (
    select
        order_id,
        min(ordered_at) as ordered_at,
        min(customer_id) as customer_id,
        -- Amounts in different currencies are never added.
        if(min(coalesce(source_currency, '')) = max(coalesce(source_currency, '')), sum(source_revenue), null) as price,
        if(min(source_currency) = max(source_currency), min(source_currency), null) as currency,
        coalesce(max(status) filter (is_counted), if(bool_or(is_counted), null, max(status))) as status,
        sum(if(is_counted, revenue, 0)) as revenue,
        count(*) as line_count,
        bool_or({{ is_tracker('source') }}) as is_tracked
    from {{ ref('fct_order_items') }}
    where order_id is not null and {{ is_before_cutoff('ordered_at') }} and {{ is_own_sale('left_out_reason') }}
    group by order_id
)

select
    from_lines.order_id as meta_ref,
    from_lines.customer_id as meta_guest_ref,
    {{ text(setting('export.client_key')) }} as meta_client_key,
    coalesce(orders.ordered_at, from_lines.ordered_at) as meta_created_at,
    'ORDER' as type,
    {{ text_map([('pointOfSale', 'orders.point_of_sale'), ('channel', 'orders.channel')]) }} as bxt,
    {{ sent_map('orders', 'orders', 'first') }} as ext,
    from_lines.order_id as core_reference_id,
    coalesce(orders.ordered_at, from_lines.ordered_at) as core_ordered_at,
    coalesce(orders.price, from_lines.price)::decimal(18, 4) as core_price,
    coalesce(orders.currency, from_lines.currency) as core_currency_code,
    {{ export_status(status) }} as core_status,
    from_lines.revenue::decimal(18, 4) as revenue,
    from_lines.line_count
from from_lines
left join {{ source('collection', 'orders') }} as orders
    on from_lines.order_id = orders.order_id and {{ order_applies('orders._source', 'from_lines.is_tracked') }}
{{ join_statuses(status) }}
