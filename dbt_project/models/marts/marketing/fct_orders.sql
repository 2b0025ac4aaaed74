{{ config(materialized='pinned_view', meta={'is_after_the_insights': true}) }}

{%- set has_links = is_in_use('events.order_id') %}
{%- set columns = 'order_id, customer_id, ordered_at, order_date, revenue, margin, revenue_with_margin' %}

-- Nearly every order is one part, which is stored with its month. So a new sale or visit has no order written again.
with orders as (
    select
        {{ columns }},
        _is_return as is_return
    from {{ ref('int_order_parts') }}
    anti join {{ ref('int_split_orders') }} using (order_id)
    where _left_out_reason is null
    union all
    select
        {{ columns }},
        is_return
    from {{ ref('int_split_orders') }}
    where sign = 1
),

linked as (
    select
        orders.*,
        if({{ is_shared_account('orders.customer_id') }}, null, orders.customer_id) as personal_account,
        {%- if has_links %}
            placed.session_id,
            coalesce(if(placed.buyer_id is null, placed.person_id, null), personal_account, placed.buyer_id) as person_id,
            -- An event at that very instant shows that the order really was placed at midnight.
            coalesce(placed.occurred_at = orders.ordered_at, false) as is_time_confirmed
        {%- else %}
            null::varchar as session_id,
            personal_account as person_id,
            false as is_time_confirmed
        {%- endif %}
    from orders
    {%- if has_links %}
        left join {{ ref('int_order_links') }} as placed on orders.order_id = placed.order_id
    {%- endif %}
)

select
    order_id,
    ordered_at,
    coalesce(if(is_time_confirmed, null, {{ end_of_bare_date('ordered_at') }}), ordered_at) as placed_at,
    order_date,
    customer_id,
    person_id,
    session_id,
    if(
        is_return or person_id is null, null,
        -- Where the person is always the customer, naming both lets DuckDB filter on either before it sorts.
        row_number() over (
            partition by person_id{{ ', customer_id' if not has_links }} order by is_return, placed_at, order_id
        )
    )::integer as order_number,
    is_return,
    revenue,
    margin,
    coalesce(revenue_with_margin, 0) as revenue_with_margin
from linked
