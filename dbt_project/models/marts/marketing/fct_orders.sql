{{ config(pre_hook="{{ spill_many_orders() }}") }}

{%- set has_links = is_in_use('events.order_id') %}

with lines as not materialized (
    select * from {{ ref('fct_order_items') }}
    where is_counted
),

orders as (
    select
        order_id,
        {{ order_customer() }} as customer_id,
        {{ order_figures() }}
    from lines
    where order_id is not null
    group by order_id
    union all
    select
        'order-' || md5(concat_ws(' ', epoch_us(lines.ordered_at), customer_id))[:20] as order_id,
        customer_id,
        {{ order_figures() }}
    from lines
    where lines.order_id is null
    group by customer_id, lines.ordered_at
),

{% if has_links -%}
    placed as (
        select
            links.*,
            people.person_id
        from {{ ref('int_order_sessions') }} as links
        inner join {{ ref('session_people') }} as people on links.session_id = people.session_id
        where links.is_placed_here
    ),
{%- endif %}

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
        left join placed on orders.order_id = placed.order_id
    {%- endif %}
)

select
    order_id,
    ordered_at,
    coalesce(if(is_time_confirmed, null, {{ end_of_bare_date('ordered_at') }}), ordered_at) as placed_at,
    {{ local_date('ordered_at') }} as order_date,
    customer_id,
    person_id,
    session_id,
    if(
        is_return or person_id is null, null,
        row_number() over (partition by person_id order by is_return, placed_at, order_id)
    )::integer as order_number,
    is_return,
    revenue,
    margin,
    revenue_with_margin
from linked
