{{ config(materialized='working_view') }}

with lines as not materialized (
    select * from {{ ref('fct_order_items') }}
    where {{ is_before_cutoff('ordered_at') }} and {{ is_own_sale('left_out_reason') }}
),

named as (
    select
        *,
        json_array(order_id, line_id)::varchar as _name
    from lines
    where line_id is not null
    union all
    select
        *,
        json_array(order_id, epoch_us(ordered_at), row_number() over (
            partition by order_id, ordered_at order by product_id, customer_id, source_revenue, quantity, cost, status
        ))::varchar as _name
    from lines
    where line_id is null
)

select
    md5(_name) as meta_ref,
    order_id as meta_order_ref,
    customer_id as meta_guest_ref,
    {{ text(setting('export.client_key')) }} as meta_client_key,
    ordered_at as meta_created_at,
    'PRODUCT' as type,
    {{ sent_map('order_items', 'named') }} as ext,
    line_id as core_item_id,
    product_id as core_product_id,
    product_name as core_name,
    line_id as core_reference_id,
    ordered_at as core_ordered_at,
    source_revenue as core_price,
    quantity as core_quantity,
    source_currency as core_currency_code,
    {{ export_status('named.status') }} as core_status,
    named.status,
    revenue,
    cost,
    margin,
    list_revenue,
    is_counted,
    left_out_reason
from named
{{ join_statuses('named.status') }}
