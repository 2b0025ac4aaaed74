{{ config(materialized='working_table') }}

-- Events are sorted, grouped and joined by these numbers, which is several times as fast as by their text.
with actions as (
    select
        (row_number() over ())::integer as action_key,
        type,
        is_page_view,
        page,
        name,
        if(is_page_view, page, name) as subject
    from (select distinct type, is_page_view, page, name from {{ ref('stg_events') }} order by all)
)

select
    *,
    -- Reports show a missing subject as (none), so the two count as one.
    min(action_key) over (partition by is_page_view, if(is_page_view, null, type), {{ dimension_key('subject') }})
        as subject_key
from actions
