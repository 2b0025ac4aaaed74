{%- set first_share = setting('attribution.first_share') %}
{%- set last_share = setting('attribution.last_share') %}

with orders as not materialized (
    select
        *,
        is_first as is_new_customer
    from {{ ref('int_notable_orders') }}
),

days as (
    select
        *,
        false as is_new_customer
    from {{ ref('int_sales_days') }}
    where left_out_reason is null
),

-- A business may have millions of orders that never came through its site. They are what remains of the days' sums.
changes as (
    select
        *,
        false as is_new_customer
    from {{ ref('int_split_orders') }}
    union all by name
    select
        * replace (false as is_new_customer),
        -1 as sign
    from orders
    union all by name
    select
        *,
        1 as sign
    from orders
    anti join {{ ref('int_order_touches') }} using (order_id)
),

untouched as (
    {{ order_totals('order_date, is_new_customer', 'days', 'changes') }}
),

ranked as (
    select
        *,
        row_number() over (partition by order_id order by started_at, session_id) as place,
        count(*) over whole as touches,
        -- Ages count from the youngest touch, which changes no proportion and keeps the powers in range.
        pow(0.5, (age_days - min(age_days) over whole) / {{ setting('attribution.half_life_days') }}) as decay
    from {{ ref('int_order_touches') }}
    window whole as (partition by order_id)
),

weighted as (
    select
        *,
        (place = 1)::double as first_touch,
        (place = touches)::double as last_touch,
        (place = coalesce(max(if(lower(channel) = 'direct', null, place)) over whole, touches))::double
            as last_non_direct,
        1 / touches as linear,
        case
            when touches < 3 then 1 / touches
            when place = 1 then {{ first_share }}
            when place = touches then {{ last_share }}
            else (1 - {{ first_share }} - {{ last_share }}) / (touches - 2)
        end::double as position_based,
        -- A sum of decimals does not depend on the order of the rows.
        decay::decimal(18, 15) / sum(decay::decimal(18, 15)) over whole as time_decay
    from ranked
    window whole as (partition by order_id)
)

select
    orders.order_id,
    orders.order_date,
    orders.person_id,
    weighted.session_id,
    weighted.session_date,
    weighted.channel,
    coalesce(weighted.campaign, '(none)') as campaign,
    (not orders.is_return)::bigint as orders,
    orders.revenue,
    orders.margin,
    orders.revenue_with_margin,
    orders.is_new_customer,
    {{ each_column(attribution_models(), 'weighted.$') }}
from weighted
inner join orders on weighted.order_id = orders.order_id
union all
select
    null as order_id,
    order_date,
    null as person_id,
    null as session_id,
    null as session_date,
    '(no visit)' as channel,
    '(none)' as campaign,
    orders,
    revenue,
    margin,
    revenue_with_margin,
    is_new_customer,
    {{ each_column(attribution_models(), '1') }}
from untouched
