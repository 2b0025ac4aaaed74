{{ config(materialized='pinned_view', schema='internal', meta={'month_source': 'order_items'}) }}

{%- set has_orders = is_in_use('orders') %}
{%- set has_trackers = has_tracker_sales() %}
{%- set orders = {} %}
{%- for column in ['customer_id', 'identifiers', 'email', 'currency', 'status', '_source'] %}
    {%- do orders.update({column: if_joined(has_orders, 'orders.' ~ column)}) %}
{%- endfor %}
{%- set status = 'coalesce(lines.status, ' ~ orders.status ~ ')' %}

with lines as (
    select * from {{ source('collection', 'order_items') }}
    {%- if is_in_use('order_items.refund_basis') %}
        -- A tracker's refunds are priced from their sales.
        where refund_basis is null
        union all by name
        select * from {{ ref('int_refund_lines') }}
    {%- endif %}
    {%- if has_orders %}
        union all by name
        -- An order without lines counts as a single line.
        select
            order_id,
            ordered_at,
            price as revenue,
            _source
        from {{ source('collection', 'orders') }}
        where order_id in (select bare.order_id from {{ ref('int_orders_without_lines') }} as bare)
    {%- endif %}
)

select
    lines.order_id,
    lines.line_id,
    lines.ordered_at,
    {{ local_date('lines.ordered_at') }} as order_date,
    coalesce(lines.customer_id, {{ orders.customer_id }}) as customer_id,
    {{ contact_lookup(
        'coalesce(lines.customer_id, ' ~ orders.customer_id ~ ')',
        'coalesce(lines.identifiers, ' ~ orders.identifiers ~ ')',
        'coalesce(lines.email, ' ~ orders.email ~ ')'
    ) }} as contact_lookup,
    lines.customer_name,
    lines.customer_group,
    {%- if is_in_use('order_items.product_name') %}
        -- The line that holds the rest of an order's total has a name, but is no product.
        coalesce(lines.product_id, nullif(lines.product_name, {{ rest_of_order() }})) as product_id,
    {%- else %}
        lines.product_id,
    {%- endif %}
    lines.product_name,
    coalesce(lines.quantity, if(coalesce(lines.revenue, lines.unit_price) < 0, -1, 1)) as quantity,
    coalesce(lines.revenue, {{ times('lines.unit_price', 'coalesce(lines.quantity, 1)') }}) as revenue,
    lines.cost,
    lines.margin,
    lines.list_price,
    coalesce(
        lines.currency,
        {{ orders.currency }},
        {{ currency_of('sales_money', 'null', 'lines._source') }},
        {{ currency_of('sales_money', 'null', orders['_source']) }},
        {{ text(setting('currency')) }}
    ) as currency,
    {{ status }} as status,
    {{ status_class() }} as status_class,
    {%- if has_trackers %}
        coalesce(
            tracked.left_out_reason,
            if(tracked.has_shop_return and regexp_matches(lines.line_id, 'refund-.+-'), 'replaced_by_shop', null)
        ) as _tracker_reason,
    {%- else %}
        null::varchar as _tracker_reason,
    {%- endif %}
    lines._source as source
{{ and_sent_columns('order_items', renamed_from='lines') }}
from lines
{%- if has_orders %}
    left join {{ source('collection', 'orders') }} as orders
        on
            lines.order_id = orders.order_id
            {%- if has_trackers %}
                and {{ order_applies('orders._source', is_tracker('lines._source')) }}
            {%- endif %}
{%- endif %}
{%- if has_trackers %}
    left join {{ ref('int_tracker_orders') }} as tracked
        on if({{ is_tracker('lines._source') }}, lines.order_id, null) = tracked.order_id
{%- endif %}
{{ join_statuses(status) }}
