{{ config(materialized='working_view') }}

-- Most sessions have nothing to add to their first event, and are spared the costly search.
with later as (
    select
        session_key,
        {{ each_column(first_sent_attributes(), 'arg_min($, position)') }}
    from {{ ref('int_attribute_events') }}
    where event_key <> session_key
    group by session_key
)

select
    opening.session_key,
    opening.visitor_id,
    opening.source_session_id,
    {{ each_column(first_sent_attributes(), 'coalesce(opening.$, later.$)') }}
from {{ ref('int_attribute_events') }} as opening
left join later on opening.session_key = later.session_key
where opening.event_key = opening.session_key
