{{ config(materialized='working_view') }}

{%- set purchases = (
    'purchase', 'in_app_purchase', 'ecommerce_purchase', 'app_store_subscription_renew',
    'app_store_subscription_convert', 'order completed', 'completed order', 'transaction'
) %}

select
    session_key,
    any_value(session_date) as session_date,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
    count(*) as events,
    count_if(is_page_view)::bigint as page_views,
    count_if(type = 'goal')::bigint as conversions,
    count_if(type = 'search')::bigint as searches,
    ['browsed', 'abandoned', 'converted'][max(case
        when is_page_view then 1
        when type in ('outcome', 'purchase', 'checkout', 'order_checkout') then 3
        -- A tracker's purchase keeps its name as a goal. Another goal named Checkout may only start one.
        when type = 'goal' and (subject in ('CHECKOUT', 'ORDER_CHECKOUT') or lower(subject) in {{ purchases }}) then 3
        when lower(if(type = 'goal', subject, type)) in ('add', 'add_to_cart', 'product added', 'added product') then 2
        else 1
    end)] as cart_type,
    sum(engagement_value)::bigint as engagement_value,
    coalesce(sum(monetary_value), 0)::decimal(18, 4) as monetary_value,
    count(if(lacks_rate, true, null)) as amounts_without_rate,
    round(sum(seconds_on_page))::bigint as time_on_site_seconds,
    arg_min(subject, if(is_page_view, position, null)) as entry_page,
    arg_max(subject, if(is_page_view, position, null)) as exit_page
from {{ ref('int_session_events') }}
group by session_key
