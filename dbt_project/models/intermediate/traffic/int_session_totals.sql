{{ config(materialized='working_table') }}

with events as (
    select
        *,
        -- A view with no later one runs on for ever here, and is cut back to its session's end below.
        case when is_page_view and duration_seconds is null then coalesce(epoch_us(view_ends_at), 8e15::bigint) end
            as _open_until_us
    from {{ ref('int_session_events') }}
),

totals as (
    select
        session_key,
        any_value(session_date) as session_date,
        any_value(visitor_id) as visitor_id,
        any_value(source_session_id) as source_session_id,
        min(occurred_at) as started_at,
        max(occurred_at) as ended_at,
        count(*) as events,
        count_if(is_page_view)::bigint as page_views,
        count_if(type = 'goal')::bigint as conversions,
        sum(engagement_value)::bigint as engagement_value,
        coalesce(sum(monetary_value), 0)::decimal(18, 4) as monetary_value,
        coalesce(count_if(lacks_rate), 0)::bigint as amounts_without_rate,
        sum(if(is_page_view, duration_seconds, null)) as _sent_seconds,
        sum(_open_until_us - epoch_us(occurred_at)) as _open_us,
        max(_open_until_us) as _last_open_until_us,
        arg_min(page, if(is_page_view, position, null)) as entry_page,
        arg_max(page, if(is_page_view, position, null)) as exit_page
        {%- for column in first_sent_attributes() %},
            arg_min({{ column }}, position) as {{ column }}
        {%- endfor %}
    from events
    group by session_key
)

select
    * exclude (_sent_seconds, _open_us, _last_open_until_us),
    round(
        coalesce(_sent_seconds::double, 0)
        + (coalesce(_open_us::bigint, 0) - greatest(_last_open_until_us - epoch_us(ended_at), 0)) / 1e6
    )::bigint as time_on_site_seconds
from totals
