{{ config(materialized='working_view') }}

select
    events.*,
    actions.* exclude (action_key),
    if(actions.is_page_view, actions.page, actions.name) as subject
from {{ ref('int_ordered_events') }} as events
inner join {{ ref('int_actions') }} as actions on events.action_key = actions.action_key
