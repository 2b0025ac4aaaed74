{{ config(materialized='working_view') }}

-- Most sessions have nothing to add to their first event, and are spared the costly search.
with later as (
    select
        session_key,
        {{ each_column(first_sent_attributes(), 'arg_min($, position)') }}
    from {{ ref('int_attribute_events') }}
    where position > 1
    group by session_key
)

select
    first_event.session_key,
    first_event.session_in_day,
    first_event.visitor_id,
    first_event.source_session_id,
    {{ each_column(first_sent_attributes(), 'coalesce(first_event.$, later.$)') }}
from {{ ref('int_attribute_events') }} as first_event
left join later on first_event.session_key = later.session_key
-- With an equals sign, DuckDB would expect few rows, and join them the wrong way round.
where first_event.position <= 1
