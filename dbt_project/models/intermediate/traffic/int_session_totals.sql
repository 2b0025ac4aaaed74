{{ config(materialized='working_view') }}

{%- set purchases = (
    'purchase', 'in_app_purchase', 'ecommerce_purchase', 'app_store_subscription_renew',
    'app_store_subscription_convert', 'order completed', 'completed order', 'transaction'
) %}

with events as (
    select
        *,
        -- A view with no later one runs on for ever here, and is cut back to its session's end below.
        case when is_page_view and duration_seconds is null then coalesce(epoch_us(next_view_at), 8e15::bigint) end
            as open_until_us
    from {{ ref('int_session_events') }}
)

select
    session_key,
    any_value(session_date) as session_date,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
    count(*) as events,
    count_if(is_page_view)::bigint as page_views,
    min(position) as _first_position,
    min(earlier_views) as earlier_views,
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
    coalesce(count_if(lacks_rate), 0)::bigint as amounts_without_rate,
    round(
        coalesce(sum(if(is_page_view, duration_seconds, null))::double, 0)
        + (
            coalesce(sum(open_until_us - epoch_us(occurred_at))::bigint, 0)
            - greatest(max(open_until_us) - epoch_us(max(occurred_at)), 0)
        ) / 1e6
    )::bigint as time_on_site_seconds,
    arg_min(subject, if(is_page_view, position, null)) as entry_page,
    arg_max(subject, if(is_page_view, position, null)) as exit_page
from events
group by session_key
