{{ config(materialized='working_table') }}

-- Events are sorted, grouped and joined by these numbers, which is several times as fast as by their text.
with sorted as (
    select
        *,
        if(is_page_view, null, type) as _kind,
        -- Reports show a missing subject as (none), so the two count as one.
        {{ dimension_key('if(is_page_view, page, name)') }} as _subject
    from (select distinct
        type,
        is_page_view,
        page,
        name
    from {{ ref('stg_events') }})
    order by _kind, _subject
),

numbered as (
    select
        (row_number() over ())::integer as action_key,
        *,
        (_kind is distinct from lag(_kind) over ()) or (_subject is distinct from lag(_subject) over ()) as _is_new
    from sorted
)

select
    columns('^[^_]'),
    {{ latest_where('action_key', '_is_new') }} as subject_key
from numbered
window stream as ()  -- noqa: PRS
