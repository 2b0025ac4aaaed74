-- The events of the chosen visits, with their page and its distance from the visit's origin.
select
    {distance} as distance,
    type = 'page_view' as is_view,
    -- The time after any other event belongs to the page that is open.
    if(is_view, coalesce(page, '(none)'), previous_page) as page,
    events.page as viewed_page,
    previous_page,
    view_number,
    view_number = last_view as is_last,
    engagement_value,
    seconds_on_page
from (select {key} as session, type, page, previous_page, view_number, seconds_on_page from fct_events where {dates}) as events
inner join (from origins where {dates}) using (session)
where view_number > 0 {up_to_goal}
