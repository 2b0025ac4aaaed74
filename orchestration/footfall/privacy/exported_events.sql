-- An event that does not carry their id may be somebody else's, so it goes only if the workspace has lost it too.
create temp table erased_events as
with listed as (
    select digest from ({listed}) where kind = 'event'
),

collected as (
    select distinct visitor_id, occurred_at as meta_created_at, true as _is_collected
    from ({collected})
    where visitor_id in (from concerned)
),

devices_they_used as (
    select {visitor_id} from old_events where contact_id in (from theirs)
    union
    select {visitor_id} from old_guests where contact_id in (from theirs)
    union
    select {visitor_id} from old_events where contact_id is null and ext['order_id'] in (from their_order_cells)
)

select old_events.*
from old_events
left join collected using (visitor_id, meta_created_at)
where
    contact_id in (from theirs)
    or visitor_id in (select value from recognised where trait = 'visitor')
    or {event} in (from listed)
    or (_is_collected is null and {moment} in (from listed))
    or (
        _is_collected is null
        and {contact_id} is null
        and (
            _key in (select _key from mentions_in_events where not is_an_id)
            or meta_guest_ref in (from theirs)
            or visitor_id in (select value from recognised where trait = 'device')
            or (meta_guest_ref = 'visitor-' || visitor_id and visitor_id in (from devices_they_used))
        )
    );

delete from new_events where (_export, _key) in (select _export, _key from erased_events);
